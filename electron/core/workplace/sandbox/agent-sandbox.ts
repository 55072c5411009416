import { existsSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import { fail, type Failure, messageOf, ok, type Result } from '../../../../shared/problem.ts';
import { rulesOf } from '../../../../shared/sandbox/rules.ts';
import type { Confinement, SandboxStop, SandboxView, Walls } from '../../../../shared/sandbox/walls.ts';
import { realPath } from '../../files/real-path.ts';
import type { CommandOptions, CommandResult, DriverSecrets, Place } from '../../interfaces/workplace.ts';
import type { Spawned, Spawner } from '../../process/spawner.ts';
import type { AgentEnvironment } from '../environment.ts';
import { placeAt, refusedCommand } from '../place.ts';
import type { AgentFile } from './agent-file.ts';
import { buildWalls } from './build-walls.ts';
import { Enclosure, makeWritable } from './enclosure.ts';
import { type OwnFolders, ownFoldersOf } from './own-folders.ts';
import { Placeholders, type Site } from './placeholders.ts';
import type { SandboxProbe } from './probe.ts';
import { linkRefusal, withoutSandbox } from './refusals.ts';
import { runsUnasked } from './runs-unasked.ts';
import type { Attempt } from './stops.ts';

export interface AgentSandboxNeeds {
  agentId: number;
  /** A draft has none. */
  agentFile?: AgentFile;
  dataFolder: string;
  spawner: Spawner;
  probe: SandboxProbe;
  definition: () => AgentDefinition;
  redefine: (changes: Pick<AgentDefinition, 'sandbox'>) => Result<unknown>;
  driverSecrets: (env: Record<string, string>) => DriverSecrets;
  log: (message: string) => void;
}

/** One agent's sandbox: it gives the places where things are started for the agent, and tidies up after them. */
export class AgentSandbox {
  readonly #needs: AgentSandboxNeeds;
  readonly #own: OwnFolders;
  /** Of the latest place. */
  #site: { cwd: string; environment: AgentEnvironment } | null = null;
  #walls: { of: AgentDefinition; walls: Walls | null } | null = null;
  /** The running child's. It has none where it was started unconfined. */
  #child: { enclosure: Enclosure | null; files: string; allowedOnce?: string } | null = null;
  /** While the child's commands may need them. */
  #placeholders: Placeholders | null = null;
  #lastStops: SandboxStop[] = [];

  constructor(needs: AgentSandboxNeeds) {
    this.#needs = needs;
    this.#own = ownFoldersOf(needs.dataFolder, needs.agentId);
  }

  get confinement(): Confinement {
    const rules = rulesOf(this.#needs.definition().sandbox);
    if (rules === null) return 'off';
    if (this.#needs.probe.failure !== null) return 'missing';
    return rules.outside.length > 0 ? 'partial' : 'full';
  }

  /** By the definition as it stands, for the file tools. Null with no sandbox, and before the first place. */
  get walls(): Walls | null {
    const of = this.#needs.definition();
    if (this.#walls?.of !== of)
      this.#walls = this.#site && { of, walls: this.#build(this.#site.cwd, this.#site.environment) };
    return this.#walls?.walls ?? null;
  }

  /** Those that the running child was started with, which hold for its commands. */
  get childWalls(): Walls | null {
    return this.#child?.enclosure?.walls ?? null;
  }

  async view(cwd: string, environment: AgentEnvironment): Promise<SandboxView> {
    const found = await this.#needs.probe.look();
    const walls = this.#build(cwd, environment);
    return { confinement: this.confinement, problem: found.ok ? null : found.problem, walls, stops: this.#lastStops };
  }

  /** Why the agent may not run on this machine. */
  async refusal(): Promise<Failure | null> {
    const definition = this.#needs.definition();
    if (definition.sandbox === false || !runsUnasked(definition)) return null;
    const found = await this.#needs.probe.look();
    return found.ok ? null : withoutSandbox(found.problem);
  }

  turnOff(): void {
    this.#needs.redefine({ sandbox: false });
  }

  lockAgentFile(path: string): void {
    this.#needs.agentFile?.set(path);
    this.#walls = null;
  }

  async placeAt(cwd: string, environment: AgentEnvironment): Promise<Result<Place>> {
    const { spawner, probe, definition } = this.#needs;
    const { env } = environment;
    const found = definition().sandbox === false ? null : await probe.look();
    this.#site = { cwd, environment };
    this.#walls = null;
    const { walls } = this;
    const open = placeAt(cwd, env, spawner);
    if (found === null || walls === null) return ok(this.#withChild(open, null));
    if (!found.ok) return ok(this.#withChild({ ...open, runCommand: () => refusedCommand(found.problem.cause) }, null));
    const linked = linkRefusal(walls);
    if (linked) return linked;
    try {
      const enclosure = new Enclosure({ walls, env, programs: found.value, own: this.#own, spawner });
      makeWritable(walls);
      const runCommand: Place['runCommand'] = async (line, options) => {
        const result = await (enclosure.isOutside(line)
          ? open.runCommand(line, options)
          : this.#runInside(enclosure, line, options));
        this.#lastStops = result.stops;
        return result;
      };
      return ok(this.#withChild({ ...open, sandbox: enclosure, runCommand }, enclosure));
    } catch (error) {
      return fail(
        'sandbox-folders',
        `Its sandbox's folders cannot be made: ${messageOf(error)}.`,
        'Free some disk space, or remove what is in the way.',
      );
    }
  }

  whyOutdated(): string | null {
    const definition = this.#needs.definition();
    const child = this.#child;
    if (child === null || definition.sandbox === false) return null;
    if (child.allowedOnce !== undefined) return `${child.allowedOnce} was allowed only once`;
    const walls = this.childWalls;
    if (walls && linkRefusal(walls)) return 'its instructions link to a hidden file';
    if (child.enclosure) return child.files === this.#namedFiles ? null : 'its prompt file or agent file changed';
    return this.#needs.probe.failure === null || runsUnasked(definition) ? 'its commands need a sandbox' : null;
  }

  /** The child would remember the yes for as long as it lives. */
  allowedOnce(host: string): void {
    if (this.#child) this.#child.allowedOnce = host;
  }

  /** The child is about to run a confined command. */
  beforeCommand(callId: string): void {
    const walls = this.childWalls;
    if (walls) this.#placeholders ??= this.#placeholdersAt(walls, 'child');
    this.#attempt(() => this.#placeholders?.hold(this.#needs.spawner.id, callId));
  }

  afterCommand(callId: string): void {
    this.#attempt(() => this.#placeholders?.endCall(callId));
  }

  /** None of the child's commands is running. */
  commandsEnded(): void {
    this.#attempt(() => this.#placeholders?.clear());
    this.#placeholders = null;
  }

  /** In a command of the child's. */
  stopsIn(attempt: Attempt): SandboxStop[] {
    return this.#attempt(() => this.#child?.enclosure?.stopsIn(attempt)) ?? [];
  }

  /** Removes what a supervisor that was killed has left in the agent's folder. */
  recover(cwd: string): void {
    if (!existsSync(this.#own.temp) && !existsSync(this.#own.cache)) return;
    for (const owner of ['child', 'commands'] as const)
      this.#attempt(() => this.#placeholdersAt({ folder: realPath(cwd), locked: [], writable: [] }, owner).clear());
  }

  close(): void {
    if (this.#site !== null) this.#attempt(() => rmSync(this.#own.temp, { recursive: true, force: true }));
  }

  /** When the agent is being deleted. A later agent may get its id, and must not get its cache. */
  async remove(): Promise<void> {
    await rm(this.#own.kept, { recursive: true, force: true }).catch((error: unknown) =>
      this.#needs.log(messageOf(error)),
    );
  }

  /** Those that its walls lock by name. */
  get #namedFiles(): string {
    return JSON.stringify([this.#needs.definition().promptFile, this.#needs.agentFile?.path]);
  }

  #build(cwd: string, { env, inheritedSecrets, namesInFile }: AgentEnvironment): Walls | null {
    const { dataFolder, driverSecrets } = this.#needs;
    const definition = this.#needs.definition();
    const rules = rulesOf(definition.sandbox);
    return (
      rules &&
      buildWalls({
        cwd,
        rules,
        definition,
        env,
        inheritedSecrets,
        namesInFile,
        agentFile: this.#needs.agentFile?.path ?? null,
        dataFolder,
        own: this.#own,
        driver: driverSecrets(env),
      })
    );
  }

  async #runInside(enclosure: Enclosure, line: string, options: CommandOptions): Promise<CommandResult> {
    const placeholders = this.#placeholdersAt(enclosure.walls, 'commands');
    this.#attempt(() => placeholders.hold(this.#needs.spawner.id));
    try {
      return await enclosure.run(line, options);
    } finally {
      this.#attempt(() => (this.#child ? placeholders.clear() : placeholders.clearAll()));
    }
  }

  #placeholdersAt(site: Site, owner: 'child' | 'commands'): Placeholders {
    return new Placeholders(site, this.#needs.driverSecrets({}), `${this.#own.name}/${owner}`);
  }

  #withChild(place: Place, enclosure: Enclosure | null): Place {
    const spawn: Place['spawn'] = (program): Spawned => {
      this.commandsEnded();
      const child = (this.#child = { enclosure, files: this.#namedFiles });
      const spawned = place.spawn(program);
      const end = async (): Promise<void> => {
        await spawned.end();
        if (this.#child !== child) return;
        this.#child = null;
        this.commandsEnded();
        if (enclosure) this.#attempt(() => this.#placeholdersAt(enclosure.walls, 'child').clearAll());
      };
      return { ...spawned, end };
    };
    return { ...place, spawn };
  }

  /** Tidying works in a folder that the agent and the user change as they like, and no tick may fail over it. */
  #attempt<Value>(work: () => Value): Value | undefined {
    try {
      return work();
    } catch (error) {
      this.#needs.log(`Could not look after the sandbox's files: ${messageOf(error)}`);
      return undefined;
    }
  }
}
