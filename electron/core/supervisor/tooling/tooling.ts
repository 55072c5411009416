import type { EventOf } from '../../../../shared/events.ts';
import { MCP_FILE, parseMcpFile } from '../../../../shared/mcp/parse-file.ts';
import { ok, type Result } from '../../../../shared/problem.ts';
import { rulesForAbsentServers } from '../../../../shared/scope/absent-servers.ts';
import { POWERSHELL } from '../../../../shared/scope/built-in-catalogue.ts';
import { builtInsToOffer } from '../../../../shared/scope/built-in-tools.ts';
import type { Hold } from '../../../../shared/status.ts';
import { APPROVED_SETTINGS_VARIABLES, type LaunchOptions } from '../../claude/arguments.ts';
import type { Callbacks } from '../../claude/callbacks.ts';
import type { ClaudeChild } from '../../claude/claude-child.ts';
import { serverVariables } from '../../scope/kept-secrets.ts';
import { loadServers } from '../../scope/load-servers.ts';
import { howToCarryOn } from '../../scope/trust/carry-on.ts';
import type { AgentContext, Workplace } from '../agent-context.ts';
import { isOn } from '../lifecycle/state.ts';
import type { Parts } from '../parts.ts';
import { CallVetter } from './call-vetter.ts';
import type { FleetTooling } from './fleet-tooling.ts';
import { KnownTools } from './known-tools.ts';
import { Requests } from './requests.ts';
import { ServerKeeper } from './server-keeper.ts';
import { SettingsGuard } from './settings-guard.ts';
import { TrustKeeper } from './trust-keeper.ts';

export interface ToolingLaunch {
  options: Pick<LaunchOptions, 'builtIns' | 'approvedSettings'>;
  variables: Record<string, string>;
}

/** Without this, Claude Code may leave the tool out although it is asked for. */
const POWERSHELL_VARIABLES = { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' };

/** Every allowed call changes a count, and a window need not hear of each. */
const ANNOUNCE_DELAY_MS = 200;

/** One agent's servers and scope, as the rest of the supervisor sees them. */
export class Tooling {
  readonly trust: TrustKeeper;
  readonly guard: SettingsGuard;
  readonly tools: KnownTools;
  readonly requests: Requests;
  readonly vetter: CallVetter;
  /** The running child's. */
  servers: ServerKeeper | null = null;
  readonly context: AgentContext;
  readonly #fleet: FleetTooling;
  #offered: string | null = null;
  #cwd = '';
  #toldOfRules = '';
  #announcing: NodeJS.Timeout | undefined;

  constructor(context: AgentContext, parts: Parts, fleet: FleetTooling) {
    this.context = context;
    this.#fleet = fleet;
    this.trust = new TrustKeeper(context, () => {
      this.guard.trustChanged();
      void this.servers?.sync();
      this.announce();
      // Its status names what waits for a review.
      if (isOn(context.state())) context.dispatch({ type: 'poke' });
    });
    this.guard = new SettingsGuard(context, parts, this.trust);
    this.tools = new KnownTools(context, () => this.announce());
    this.requests = new Requests(context, () => fleet.publish());
    this.vetter = new CallVetter(context, parts, this);
  }

  /** Before each spawn. A failure holds the agent, and is tried again by itself; its problem may carry an `offer`. */
  prepare({ cwd }: Workplace): Result<ToolingLaunch> {
    const trusted = this.trust.beforeSpawn(cwd);
    const approvedSettings = trusted.ok ? this.guard.prepare(cwd) : trusted;
    if (!approvedSettings.ok) return approvedSettings;
    const builtIns = builtInsToOffer(this.context.agent().definition.tools);
    this.#offered = builtIns.join();
    this.#cwd = cwd;
    const variables = {
      ...(approvedSettings.value !== null && APPROVED_SETTINGS_VARIABLES),
      ...(builtIns.includes(POWERSHELL) && POWERSHELL_VARIABLES),
    };
    return ok({ options: { builtIns, approvedSettings: approvedSettings.value }, variables });
  }

  /** What a `claude` that Tickwork does not drive, as in a terminal, may be given. */
  approved({ cwd, env }: Workplace): Result<{ servers: Record<string, object>; frozenSettings: string | null }> {
    const plan = howToCarryOn(this.trust.look(), '');
    const hold = this.trust.hold();
    if (plan.how === 'held' && hold) return { ok: false, problem: hold };
    const { dataFolder, agent } = this.context;
    const variables = serverVariables(env, { dataFolder, folder: agent().definition.folder });
    if (!variables.ok) return variables;
    const text = this.trust.mcpText();
    const loaded = text.ok ? loadServers(text.value, { folder: cwd, env: variables.value }) : text;
    return loaded.ok
      ? ok({ servers: loaded.value.servers, frozenSettings: plan.how === 'frozen' ? plan.settings : null })
      : loaded;
  }

  /** After `initialize`. The child is ready when this resolves. */
  attach(child: ClaudeChild, hasManagedServers: boolean): Promise<Result<null>> {
    this.servers = new ServerKeeper(this, child, this.#cwd, hasManagedServers);
    this.#tellOfIdleRules();
    return this.servers.sync();
  }

  /** The child has exited. */
  detach(): void {
    this.servers?.close();
    this.servers = null;
    this.#offered = null;
    this.guard.childGone();
    this.announce();
  }

  callbacks(): Omit<Callbacks, 'serveMcp'> {
    return {
      vetCall: (call, withdrawn) => this.vetter.vet(call, withdrawn),
      confirmCall: (call, withdrawn) => this.vetter.confirm(call, withdrawn),
      mayReloadSettings: () => this.guard.mayReload(),
    };
  }

  /** Just before each gate, tick and message, with or without a child. Gives the reason when a new child is needed first. */
  beforeTick(): string | null {
    this.trust.look();
    if (this.#offered === null) return null;
    if (builtInsToOffer(this.context.agent().definition.tools).join() !== this.#offered)
      return 'its built-in tools changed';
    const outdated = this.guard.whyOutdated();
    if (outdated === null) this.servers?.beforeTick();
    return outdated;
  }

  /** A tick waits a moment, with no hold, while its servers are being changed or checked. */
  isSettling(): boolean {
    return this.servers?.isSettling() ?? false;
  }

  whyOff(call: Pick<EventOf<'tool-call'>, 'tool' | 'input'>): string | null {
    const { verdict, why } = this.vetter.decide({ ...call, cwd: null });
    return verdict === 'off' ? why : null;
  }

  /** What it waits for a person to answer, in words. */
  asking(): string | null {
    return this.requests.asking();
  }

  /** Read at every step, so it must be cheap. */
  holds(): Hold[] {
    return this.servers?.holds() ?? [];
  }

  /** Whether one of `holds` can only end while there is a child. */
  needsChild(): boolean {
    return this.holds().length > 0;
  }

  /** Resume or Restart. */
  recheck(): void {
    void this.servers?.retryNow();
  }

  redefined(): void {
    this.wantChanged();
    this.vetter.rulesChanged();
    void this.servers?.sync();
    this.announce();
  }

  /** It was started, paused or stopped. */
  wantChanged(): void {
    this.trust.watch(isOn(this.context.state()));
  }

  /** Tells the clients that the overview has changed. */
  announce(): void {
    const { journal, agentId } = this.context;
    this.#announcing ??= setTimeout(() => {
      this.#announcing = undefined;
      journal.announce({ type: 'scope', agentId });
    }, ANNOUNCE_DELAY_MS).unref();
  }

  async close(): Promise<void> {
    clearTimeout(this.#announcing);
    // Where the agent is being removed, its unanswered requests leave the list.
    if (this.requests.list().length > 0) this.#fleet.publish();
    await this.trust.close();
  }

  #tellOfIdleRules(): void {
    const servers = parseMcpFile(this.trust.current.onDisk[MCP_FILE] ?? '').servers.map(({ name }) => name);
    const rules = rulesForAbsentServers(this.context.agent().definition.tools, servers).join(', ');
    if (servers.length > 0 && rules !== '' && rules !== this.#toldOfRules) {
      this.context.note(
        'warning',
        `No server in ${MCP_FILE} fits ${rules}, so that restricts nothing. Its servers are: ${servers.join(', ')}.`,
      );
    }
    this.#toldOfRules = rules;
  }
}
