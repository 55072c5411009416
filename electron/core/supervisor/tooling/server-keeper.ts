import { SECOND_MS } from '../../../../shared/duration.ts';
import { OWN_SERVER } from '../../../../shared/mcp/tool-name.ts';
import { fail, messageOf, ok, type Problem, type Result } from '../../../../shared/problem.ts';
import { isWhollyOff } from '../../../../shared/scope/rule-precedence.ts';
import type { Hold } from '../../../../shared/status.ts';
import type { ClaudeChild } from '../../claude/claude-child.ts';
import { hideTools, readServerStatus, reconnectServer, setServers } from '../../claude/mcp-control.ts';
import { ServerProcesses } from '../../scope/server-processes.ts';
import { loadAgentServers } from './load-agent-servers.ts';
import { ServerHealth } from './server-health.ts';
import type { Tooling } from './tooling.ts';
import { ruledOutByAdministrator } from '../../scope/managed-servers.ts';

/** A look at the processes costs no traffic, so it can be frequent. */
const HEARTBEAT_MS = 5 * SECOND_MS;
/** The child tells of a lost remote server only when asked. */
const REMOTE_CHECK_MS = 15 * SECOND_MS;
/** A status this young is good enough for a tick. */
const FRESH_MS = 2 * SECOND_MS;
/** How long a tick waits for the child's answer. After that, a stuck child is the watchdog's to find. */
const STATUS_WAIT_MS = 2 * SECOND_MS;
/** The CLI itself gives a server about 30 s. */
const CONNECT_WAIT_MS = 45 * SECOND_MS;

/** Keeps one child's servers as the approved `.mcp.json` and the rules say. */
export class ServerKeeper {
  readonly health = new ServerHealth();
  readonly #tooling: Tooling;
  readonly #child: ClaudeChild;
  readonly #cwd: string;
  readonly #hasManagedServers: boolean;
  readonly #processes: ServerProcesses;
  /** Undefined where the text and the env file are to be read again. */
  #loadedText: string | null | undefined;
  #fileProblem: Problem | null = null;
  #sent: Record<string, Record<string, unknown>> | null = null;
  #hidden = '';
  #running: Promise<Result<null>> | null = null;
  #wantedRounds = 0;
  #checkedAt = 0;
  #settlingUntil = 0;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(tooling: Tooling, child: ClaudeChild, cwd: string, hasManagedServers: boolean) {
    this.#hasManagedServers = hasManagedServers;
    this.#tooling = tooling;
    this.#child = child;
    this.#cwd = cwd;
    this.#processes = new ServerProcesses(child.process.pid);
  }

  /** Resolves after a round that began after this call. Rounds never overlap. */
  sync(): Promise<Result<null>> {
    this.#wantedRounds = 1;
    if (this.#running === null) this.#expect(STATUS_WAIT_MS);
    return (this.#running ??= this.#runRounds());
  }

  /** Whatever is down, or only this server. */
  retryNow(server?: string): Promise<Result<null>> {
    this.health.hurry(server);
    this.#loadedText = undefined;
    return this.sync();
  }

  beforeTick(): void {
    if (this.#running === null && this.#isWorthChecking(FRESH_MS, () => true)) void this.sync();
  }

  isSettling(): boolean {
    return this.#running !== null && Date.now() < this.#settlingUntil;
  }

  holds(): Hold[] {
    const { context, trust } = this.#tooling;
    const down = this.health.down(context.agent().definition.optionalServers);
    const problems = this.#fileProblem ? [this.#fileProblem] : down;
    if (problems.length === 0) return [];
    const holds = problems.map((problem): Hold => ({ ...problem, until: null, offer: 'open-tools' }));
    // The change that waits may be the very repair.
    return [...holds, ...[trust.hold() ?? []].flat()];
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  async #runRounds(): Promise<Result<null>> {
    let result: Result<null> = ok(null);
    while (this.#wantedRounds-- > 0) {
      result = await this.#round().catch((error: unknown) =>
        fail('servers-unchecked', messageOf(error), 'Restart the agent.'),
      );
    }
    if (!result.ok && !this.#isClosed)
      this.#tooling.context.log(`Could not check its servers: ${result.problem.cause}`);
    this.#running = null;
    this.#checkedAt = Date.now();
    this.#scheduleCheck();
    this.#tooling.context.dispatch({ type: 'poke' });
    return result;
  }

  async #round(): Promise<Result<null>> {
    const { context, trust } = this.#tooling;
    const base = await context.baseEnv();
    const before = this.health.fingerprint();
    const applied = await this.#apply(base);
    if (!applied.ok) return applied;
    const wanted = trust.mcpText();
    if (wanted.ok && wanted.value === this.#loadedText) trust.rules.finish();
    // Before the status too: a tool that comes back from off must be there for the very next call.
    await this.#hideOffTools();
    let checked = await this.#check();

    const due = this.#dueRetries();
    if (checked.ok && due.length > 0) {
      for (const name of due) await this.#reconnect(name);
      checked = await this.#check();
    }
    await this.#hideOffTools();
    this.#tellOfOptional();
    if (this.health.fingerprint() !== before) this.#tooling.announce();
    return checked;
  }

  async #apply(base: Record<string, string>): Promise<Result<null>> {
    const { context, trust } = this.#tooling;
    const text = trust.mcpText();
    // An unusable entry may be waiting for a variable in the env file.
    if (text.ok && text.value === this.#loadedText && !this.health.hasUnusable()) return ok(null);
    const read = text.ok ? loadAgentServers(context, text.value, { base, cwd: this.#cwd }) : text;
    const loaded = read.ok && this.#hasManagedServers ? ok(ruledOutByAdministrator(read.value)) : read;
    this.#fileProblem = loaded.ok ? null : loaded.problem;
    this.#loadedText = text.ok && loaded.ok ? text.value : undefined;
    if (loaded.ok) this.health.expect(loaded.value);

    const servers = loaded.ok ? this.#processes.mark(loaded.value.servers) : (this.#sent ?? {});
    const changed = Object.keys(servers).filter(
      (name) => JSON.stringify(servers[name]) !== JSON.stringify(this.#sent?.[name]),
    );
    if (this.#sent !== null && changed.length === 0 && Object.keys(this.#sent).every((name) => name in servers))
      return ok(null);
    this.#sent = servers;
    this.#processes.forgetAllBut(Object.keys(servers).filter((name) => !changed.includes(name)));
    this.health.starting(changed);
    this.#tooling.announce();
    this.#expect(CONNECT_WAIT_MS);
    const errors = await setServers(this.#child.control, servers, [OWN_SERVER]);
    for (const name of changed) this.health.tried(name, errors.ok ? errors.value[name] : errors.problem.cause);
    return errors.ok ? ok(null) : errors;
  }

  async #check(): Promise<Result<null>> {
    const statuses = await readServerStatus(this.#child.control);
    if (!statuses.ok) return statuses;
    const connected = statuses.value.filter(({ name, status }) => status === 'connected' && name !== OWN_SERVER);
    const dead = await this.#processes.findDead(connected.map(({ name }) => name));
    this.health.observe(statuses.value, dead, Date.now());
    for (const { name, tools } of connected) this.#tooling.tools.reported(name, tools);
    return ok(null);
  }

  async #reconnect(name: string): Promise<void> {
    this.#expect(CONNECT_WAIT_MS);
    this.#processes.forget(name);
    const answer = await reconnectServer(this.#child.control, name);
    this.health.tried(name, answer.ok ? undefined : answer.problem.cause);
    this.#tooling.context.log(`Reconnecting to ${name}: ${answer.ok ? 'done' : answer.problem.cause}`);
  }

  /** Only to save tokens: the callback refuses these tools in any case. */
  async #hideOffTools(): Promise<void> {
    const { context, guard } = this.#tooling;
    const offered = this.health.tools().map(({ name }) => name);
    const off = offered.filter((tool) => isWhollyOff(context.agent().definition.tools, tool));
    // This request also makes the child read its settings files again.
    if (off.join() === this.#hidden || !guard.mayReload()) return;
    if ((await hideTools(this.#child.control, off)).ok) this.#hidden = off.join();
  }

  /** A required server makes itself known by its hold. */
  #tellOfOptional(): void {
    const { agent, note } = this.#tooling.context;
    for (const problem of this.health.takeNews(agent().definition.optionalServers)) {
      note('warning', `Carrying on without an optional server. ${problem.cause}`);
    }
  }

  /** A slow server blocks all else that the child is asked, so none is tried in the middle of a turn. */
  #dueRetries(): string[] {
    return this.#tooling.context.state().turn === null ? this.health.toRetry(Date.now()) : [];
  }

  #isWorthChecking(maxAgeMs: number, mayChangeUnseen: (server: Record<string, unknown>) => boolean): boolean {
    const now = Date.now();
    const isStale = now - this.#checkedAt > maxAgeMs && Object.values(this.#sent ?? {}).some(mayChangeUnseen);
    return isStale || this.#dueRetries().length > 0 || this.#processes.hasNewlyDead();
  }

  #scheduleCheck(): void {
    clearTimeout(this.#timer);
    const isBlocked = this.#fileProblem !== null || this.health.hasUnusable();
    if (this.#isClosed || (!isBlocked && Object.keys(this.#sent ?? {}).length === 0)) return;
    const now = Date.now();
    const untilRetryMs = this.health.nextRetryAt() - now;
    // On the clock's own beat, so that the app wakes once for all agents.
    const untilBeatMs = HEARTBEAT_MS - (now % HEARTBEAT_MS);
    this.#timer = setTimeout(
      () => {
        if (isBlocked || this.#isWorthChecking(REMOTE_CHECK_MS, ({ type }) => type !== 'stdio')) void this.sync();
        else this.#scheduleCheck();
      },
      untilRetryMs > 0 ? Math.min(untilRetryMs, untilBeatMs) : untilBeatMs,
    );
  }

  #expect(waitMs: number): void {
    this.#settlingUntil = Date.now() + waitMs;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#settlingUntil = 0;
      this.#tooling.context.dispatch({ type: 'poke' });
    }, waitMs).unref();
  }
}
