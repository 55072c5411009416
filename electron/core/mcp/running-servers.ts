import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { SECOND_MS } from '../../../shared/duration.ts';
import { fail, messageOf, ok, type Problem, type Result } from '../../../shared/problem.ts';
import { isWhollyOff } from '../../../shared/scope/rule-precedence.ts';
import type { Hold } from '../../../shared/status.ts';
import type { ChildServers, ServerStatus } from '../interfaces/driver.ts';
import type { ApprovedServers } from '../interfaces/folder-configuration.ts';
import type { Workplace } from '../interfaces/workplace.ts';
import type { Journal } from '../journal/journal.ts';
import type { LoadedServers } from './load-servers.ts';
import { ServerHealth } from './server-health.ts';
import { ServerProcesses } from './server-processes.ts';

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

export interface RunningServersNeeds {
  child: ChildServers;
  pid: number | undefined;
  journal: Pick<Journal, 'note' | 'log'>;
  approved: Pick<ApprovedServers, 'text' | 'hold' | 'applied'>;
  environment: Workplace['environment'];
  definition: () => Pick<AgentDefinition, 'tools' | 'optionalServers'>;
  load: (text: string | null, env: Record<string, string>) => Result<LoadedServers>;
  mayReloadSettings: () => boolean;
  isInTurn: () => boolean;
  onTools: (server: string, tools: ServerStatus['tools']) => void;
  /** Something that a person would see has changed. */
  onNews: () => void;
  onChange: () => void;
}

/** Keeps one child's servers as the approved `.mcp.json` and the rules say. */
export class RunningServers {
  readonly health = new ServerHealth();
  readonly #needs: RunningServersNeeds;
  readonly #processes: ServerProcesses;
  /** Undefined where the text and the env file are to be read again. */
  #loadedText: string | null | undefined;
  #fileProblem: Problem | null = null;
  #sent: Record<string, Record<string, unknown>> | null = null;
  #hidden = '';
  #running: Promise<Result<null>> | null = null;
  #wantedRounds = 0;
  #checkedAt = 0;
  #isCheckPutOff = false;
  #settlingUntil = 0;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(needs: RunningServersNeeds) {
    this.#needs = needs;
    this.#processes = new ServerProcesses(needs.pid);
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

  /** Of a server whose process is watched, the child could tell only of changed tools. No tick waits for that. */
  beforeTick(): void {
    this.#isCheckPutOff = true;
    if (this.#running === null && this.#isWorthChecking(FRESH_MS, (name) => !this.#processes.isWatched(name)))
      void this.sync();
  }

  /** The child has time to answer while the model writes. */
  modelReplies(): void {
    if (this.#isCheckPutOff) this.refresh();
    this.#isCheckPutOff = false;
  }

  refresh(): void {
    if (this.#running === null && this.#isWorthChecking(FRESH_MS, () => true)) void this.sync();
  }

  isSettling(): boolean {
    return this.#running !== null && Date.now() < this.#settlingUntil;
  }

  holds(): Hold[] {
    const down = this.health.down(this.#needs.definition().optionalServers);
    const problems = this.#fileProblem ? [this.#fileProblem] : down;
    if (problems.length === 0) return [];
    const holds = problems.map((problem): Hold => ({ ...problem, until: null, offer: 'open-tools' }));
    // The change that waits may be the very repair.
    return [...holds, ...[this.#needs.approved.hold() ?? []].flat()];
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
    if (!result.ok && !this.#isClosed) this.#needs.journal.log(`Could not check its servers: ${result.problem.cause}`);
    this.#running = null;
    this.#checkedAt = Date.now();
    this.#scheduleCheck();
    this.#needs.onChange();
    return result;
  }

  async #round(): Promise<Result<null>> {
    const env = await this.#needs.environment();
    const before = this.health.fingerprint();
    const applied = await this.#apply(env);
    if (!applied.ok) return applied;
    const wanted = this.#needs.approved.text();
    if (wanted.ok && wanted.value === this.#loadedText) this.#needs.approved.applied();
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
    if (this.health.fingerprint() !== before) this.#needs.onNews();
    return checked;
  }

  async #apply(env: Result<Record<string, string>>): Promise<Result<null>> {
    const text = this.#needs.approved.text();
    // An unusable entry may be waiting for a variable in the env file.
    if (text.ok && text.value === this.#loadedText && !this.health.hasUnusable()) return ok(null);
    const loaded = !text.ok ? text : env.ok ? this.#needs.load(text.value, env.value) : env;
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
    this.#needs.onNews();
    this.#expect(CONNECT_WAIT_MS);
    const errors = await this.#needs.child.setServers(servers);
    for (const name of changed) this.health.tried(name, errors.ok ? errors.value[name] : errors.problem.cause);
    return errors.ok ? ok(null) : errors;
  }

  async #check(): Promise<Result<null>> {
    const statuses = await this.#needs.child.readServers();
    if (!statuses.ok) return statuses;
    const connected = statuses.value.filter(({ state }) => state === 'connected');
    const dead = await this.#processes.findDead(connected.map(({ name }) => name));
    this.health.observe(statuses.value, dead, Date.now());
    for (const { name, tools } of connected) this.#needs.onTools(name, tools);
    return ok(null);
  }

  async #reconnect(name: string): Promise<void> {
    this.#expect(CONNECT_WAIT_MS);
    this.#processes.forget(name);
    const answer = await this.#needs.child.reconnect(name);
    this.health.tried(name, answer.ok ? undefined : answer.problem.cause);
    this.#needs.journal.log(`Reconnecting to ${name}: ${answer.ok ? 'done' : answer.problem.cause}`);
  }

  /** Only to save tokens: the callback refuses these tools in any case. */
  async #hideOffTools(): Promise<void> {
    const offered = this.health.tools().map(({ name }) => name);
    const off = offered.filter((tool) => isWhollyOff(this.#needs.definition().tools, tool));
    // This request also makes the child read its settings files again.
    if (off.join() === this.#hidden || !this.#needs.mayReloadSettings()) return;
    if ((await this.#needs.child.hideTools(off)).ok) this.#hidden = off.join();
  }

  /** A required server makes itself known by its hold. */
  #tellOfOptional(): void {
    for (const problem of this.health.takeNews(this.#needs.definition().optionalServers)) {
      this.#needs.journal.note('warning', `Carrying on without an optional server. ${problem.cause}`);
    }
  }

  /** A slow server blocks all else that the child is asked, so none is tried in the middle of a turn. */
  #dueRetries(): string[] {
    return !this.#needs.isInTurn() ? this.health.toRetry(Date.now()) : [];
  }

  #isWorthChecking(maxAgeMs: number, mayChangeUnseen: (name: string) => boolean): boolean {
    const now = Date.now();
    const isStale = now - this.#checkedAt > maxAgeMs && Object.keys(this.#sent ?? {}).some(mayChangeUnseen);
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
        if (isBlocked || this.#isWorthChecking(REMOTE_CHECK_MS, (name) => this.#sent?.[name]?.type !== 'stdio'))
          void this.sync();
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
      this.#needs.onChange();
    }, waitMs).unref();
  }
}
