import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { type Failure, ok, type Result } from '../../../shared/problem.ts';
import type { SandboxView } from '../../../shared/sandbox/walls.ts';
import { identifyFolder } from '../files/identify-folder.ts';
import type { Place, Workplace } from '../interfaces/workplace.ts';
import type { Journal } from '../journal/journal.ts';
import type { Spawner } from '../process/spawner.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { AgentWorktree } from './agent-worktree.ts';
import { type AgentEnvironment, agentEnvironment } from './environment.ts';
import type { AgentSandbox } from './sandbox/agent-sandbox.ts';

export interface AgentWorkplaceNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'note' | 'publish' | 'addSecrets'>;
  dataFolder: string;
  spawner: Spawner;
  sandbox: AgentSandbox;
  baseEnv: () => Promise<Record<string, string>>;
  definition: () => AgentDefinition;
  /** `preparing` has changed. */
  onChange: () => void;
  /** It works in another folder from now on. */
  onMove: (cwd: string) => void;
}

/** An agent's folder, or its worktree where it asks for one. */
export class AgentWorkplace implements Workplace {
  readonly #needs: AgentWorkplaceNeeds;
  readonly #worktree: AgentWorktree;
  #cwd: string | null = null;

  constructor(needs: AgentWorkplaceNeeds) {
    const { store, journal, dataFolder, spawner, onChange } = needs;
    this.#needs = needs;
    this.#worktree = new AgentWorktree({ store, journal, dataFolder, spawner, onChange });
  }

  get cwd(): string {
    return this.#cwd ?? this.#needs.definition().folder;
  }

  get preparing(): string | null {
    return this.#worktree.isPreparing ? 'Setting up its worktree' : null;
  }

  /** Null until it has been made, which is at the agent's first start. */
  get worktree(): { path: string; branch: string } | null {
    const { worktree } = this.#worktree;
    const isUsed = this.#needs.definition().worktree !== false;
    return isUsed && worktree ? { path: worktree.path, branch: worktree.branch } : null;
  }

  async environment(): Promise<Result<Record<string, string>>> {
    const environment = await this.#readEnvironment();
    return environment.ok ? ok(environment.value.env) : environment;
  }

  /** Why nothing may be started for it on this machine. */
  refusal(): Promise<Failure | null> {
    return this.#needs.sandbox.refusal();
  }

  turnSandboxOff(): void {
    this.#needs.sandbox.turnOff();
  }

  /** `run` and `add` will read it again, so a command that changed it could turn the sandbox off. */
  lockAgentFile(path: string): void {
    this.#needs.sandbox.lockAgentFile(path);
  }

  async viewSandbox(): Promise<Result<SandboxView>> {
    const environment = await this.#readEnvironment();
    return environment.ok ? ok(await this.#needs.sandbox.view(this.lastCwd, environment.value)) : environment;
  }

  /** After a supervisor that was killed. */
  recover(): void {
    this.#needs.sandbox.recover(this.lastCwd);
  }

  async enter(signal: AbortSignal): Promise<Result<Place>> {
    const { sandbox } = this.#needs;
    const env = await this.#readEnvironment();
    const definition = this.#needs.definition();
    const folder = identifyFolder(definition.folder);
    if (!folder.ok) return folder;
    if (!env.ok) return env;
    const refusal = await sandbox.refusal();
    if (refusal) return refusal;
    const placeAt = (cwd: string): Promise<Result<Place>> => sandbox.placeAt(cwd, env.value);
    const cwd = await this.#worktree.prepare(definition, { env: env.value.env, placeAt, signal });
    if (!cwd.ok) return cwd;
    if (cwd.value !== this.#cwd) this.#needs.onMove(cwd.value);
    this.#cwd = cwd.value;
    return placeAt(cwd.value);
  }

  /** Resume or Restart. */
  recheck(): void {
    this.#worktree.forgetFailure();
  }

  /** When the agent is being deleted. Gives a word on anything left in place. */
  async remove(): Promise<string | null> {
    await this.#needs.sandbox.remove();
    return this.#worktree.remove(await this.#needs.baseEnv());
  }

  /** Also before it has been entered in this launch. */
  get lastCwd(): string {
    return (this.worktree && this.#worktree.worktree?.cwd) ?? this.#needs.definition().folder;
  }

  async #readEnvironment(): Promise<Result<AgentEnvironment>> {
    const { baseEnv, definition, journal } = this.#needs;
    const environment = agentEnvironment(await baseEnv(), definition());
    if (environment.ok) journal.addSecrets(environment.value.secrets);
    return environment;
  }
}
