import { MINUTE_MS, SECOND_MS } from '../../../shared/duration.ts';
import { mcpToolName } from '../../../shared/mcp/tool-name.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { ServerView } from '../../../shared/scope/overview.ts';
import type { ServerStatus } from '../interfaces/driver.ts';
import type { LoadedServers } from './load-servers.ts';
import { needsSignIn, serverDown } from './server-problems.ts';

export type Health = Pick<ServerView, 'state' | 'problem' | 'retryAt'>;

interface Tracked extends Health {
  tools: ServerStatus['tools'];
  /** Tries in a row that failed. A server that has just been lost has none yet, and holds nothing. */
  failures: number;
  /** When it was lost, within the last while. */
  losses: number[];
  /** What the try that has just ended said, until the status after it is in. */
  lastTry: { error: string | undefined } | null;
}

const FIRST_RETRY_MS = SECOND_MS;
const LONGEST_RETRY_MS = 5 * MINUTE_MS;
/** A server that is lost more often than this is failing, however well it reconnects. */
const TOLERATED_LOSSES = 3;
const LOSS_WINDOW_MS = 10 * MINUTE_MS;
const STARTING: Tracked = {
  state: 'connecting',
  problem: null,
  retryAt: null,
  tools: [],
  failures: 0,
  losses: [],
  lastTry: null,
};

/** What one child really has of each server, and when to try again. */
export class ServerHealth {
  readonly #servers = new Map<string, Tracked>();
  readonly #told = new Set<string>();
  #unusable = new Map<string, Problem>();
  #readOnlyTools: Set<string> | null = null;

  expect({ servers, unusable }: LoadedServers): void {
    for (const name of this.#servers.keys()) if (!Object.hasOwn(servers, name)) this.#servers.delete(name);
    this.#unusable = new Map(Object.entries(unusable));
    this.#readOnlyTools = null;
  }

  starting(names: string[]): void {
    for (const name of names) this.#servers.set(name, { ...STARTING });
    this.#readOnlyTools = null;
  }

  tried(name: string, error: string | undefined): void {
    const server = this.#servers.get(name);
    if (server) server.lastTry = { error };
  }

  /** `dead` are those whose process has gone, which the child goes on calling connected. */
  observe(statuses: ServerStatus[], dead: string[], now: number): void {
    this.#readOnlyTools = null;
    for (const [name, known] of this.#servers) {
      const status = statuses.find((reported) => reported.name === name);
      if (status?.state === 'connected' && !dead.includes(name)) {
        this.#servers.set(name, { ...STARTING, state: 'connected', tools: status.tools, losses: known.losses });
        this.#told.delete(name);
      } else if (known.lastTry !== null || known.state === 'connected') {
        const losses =
          known.lastTry === null ? [...known.losses.filter((at) => at > now - LOSS_WINDOW_MS), now] : known.losses;
        const failures = known.lastTry === null ? Math.max(0, losses.length - TOLERATED_LOSSES) : known.failures + 1;
        const delayMs = failures === 0 ? 0 : Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
        const why = dead.includes(name)
          ? 'its process ended'
          : (status?.error ?? known.lastTry?.error ?? 'the connection was lost');
        const trouble =
          status?.state === 'needs-sign-in'
            ? { state: 'needs-sign-in' as const, problem: needsSignIn(name) }
            : { state: 'failed' as const, problem: serverDown(name, why) };
        this.#servers.set(name, { ...known, ...trouble, failures, losses, retryAt: now + delayMs, lastTry: null });
      }
    }
  }

  of(name: string): Health | null {
    const problem = this.#unusable.get(name);
    if (problem) return { state: 'failed', problem, retryAt: null };
    const known = this.#servers.get(name);
    return known ? { state: known.state, problem: known.problem, retryAt: known.retryAt } : null;
  }

  /** Why the required servers that could not be mended are down. */
  down(optional: string[]): (Problem & { retryAt?: number })[] {
    return this.#troubles().flatMap(([name, problem]) => (optional.includes(name) ? [] : problem));
  }

  /** Each trouble of an optional server, once. */
  takeNews(optional: string[]): Problem[] {
    const news = this.#troubles().filter(([name]) => optional.includes(name) && !this.#told.has(name));
    for (const [name] of news) this.#told.add(name);
    return news.map(([, problem]) => problem);
  }

  /** Named as rules name them. */
  tools(): ServerStatus['tools'] {
    return [...this.#servers].flatMap(([server, { tools }]) =>
      tools.map((tool) => ({ ...tool, name: mcpToolName(server, tool.name) })),
    );
  }

  /** By their servers' own hints. Every call asks, so it is kept until a server changes. */
  get readOnlyTools(): ReadonlySet<string> {
    return (this.#readOnlyTools ??= new Set(
      this.tools().flatMap(({ name, hint }) => (hint === 'read-only' ? name : [])),
    ));
  }

  /** Ends the back-off of one server, or of all. */
  hurry(only?: string): void {
    for (const [name, server] of this.#servers) {
      if (server.retryAt !== null && (only ?? name) === name) server.retryAt = Date.now();
    }
  }

  toRetry(now: number): string[] {
    return [...this.#servers].filter(([, { retryAt }]) => retryAt !== null && retryAt <= now).map(([name]) => name);
  }

  nextRetryAt(): number {
    return Math.min(...this.#servers.values().map(({ retryAt }) => retryAt ?? Infinity));
  }

  hasUnusable(): boolean {
    return this.#unusable.size > 0;
  }

  /** Differs when anything that a person would see has changed. */
  fingerprint(): string {
    return JSON.stringify([...this.#unusable.keys(), ...this.#servers.keys()].map((name) => [name, this.of(name)]));
  }

  #troubles(): [string, Problem & { retryAt?: number }][] {
    const lost = [...this.#servers].flatMap(
      ([name, { problem, failures, retryAt }]): [string, Problem & { retryAt?: number }][] =>
        problem && failures > 0 ? [[name, { ...problem, retryAt: retryAt ?? undefined }]] : [],
    );
    return [...this.#unusable, ...lost];
  }
}
