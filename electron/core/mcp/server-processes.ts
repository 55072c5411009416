import { randomBytes } from 'node:crypto';
import { isRecord } from '../../../shared/mcp/json-tree.ts';
import { startOf } from '../process/proc-folder.ts';
import type { ProcessEntry } from '../process/process-entry.ts';
import { readProcessTable } from '../process/process-table.ts';

type Servers = Record<string, Record<string, unknown>>;

const VARIABLE = 'TICKWORK_SERVER';
/** `claude` may itself be started by a shim or two. */
const MAX_DEPTH = 4;

/**
 * The processes of one child's local servers. Claude Code goes on calling a dead one connected, so each gets a
 * mark in its environment, by which it is found once and then watched by its pid.
 */
export class ServerProcesses {
  readonly #childPid: number | undefined;
  readonly #marks = new Map<string, string>();
  /** `hidden` where the system or the server does not show its environment. */
  readonly #found = new Map<string, number | 'dead' | 'hidden'>();

  constructor(childPid: number | undefined) {
    this.#childPid = childPid;
  }

  /** A server keeps its mark, or the child would take it for changed and restart it. */
  mark(servers: Servers): Servers {
    const marked = Object.entries(servers).map(([name, server]) => {
      if (!isRecord(server.env)) {
        this.#marks.delete(name);
        return [name, server] as const;
      }
      const mark = this.#marks.get(name) ?? randomBytes(8).toString('hex');
      this.#marks.set(name, mark);
      return [name, { ...server, env: { ...server.env, [VARIABLE]: mark } }] as const;
    });
    return Object.fromEntries(marked);
  }

  forget(name: string): void {
    this.#found.delete(name);
  }

  forgetAllBut(names: string[]): void {
    for (const name of this.#found.keys()) if (!names.includes(name)) this.forget(name);
  }

  isWatched(name: string): boolean {
    return typeof this.#found.get(name) === 'number';
  }

  hasNewlyDead(): boolean {
    return this.#found.values().some((found) => typeof found === 'number' && !isAlive(found));
  }

  /** Those that have no process. The child may have started a dead one again by itself. */
  async findDead(connected: string[]): Promise<string[]> {
    for (const [name, found] of this.#found)
      if (typeof found === 'number' && !isAlive(found)) this.#found.set(name, 'dead');
    const sought = connected.filter((name) => this.#marks.has(name) && (this.#found.get(name) ?? 'dead') === 'dead');
    const table = sought.length > 0 ? await readProcessTable(startOf(this.#childPid ?? 0)) : [];
    for (const name of sought) {
      const mark = `${VARIABLE}=${this.#marks.get(name) ?? ''}`;
      const pid = this.#rootOf(mark, table);
      this.#found.set(name, pid ?? this.#found.get(name) ?? (this.#mayBeHiding(mark, table) ? 'hidden' : 'dead'));
    }
    return connected.filter((name) => this.#found.get(name) === 'dead');
  }

  /** It may have detached itself, or be one of the processes that show no mark. */
  #mayBeHiding(mark: string, table: ProcessEntry[]): boolean {
    if (table.some(({ environment }) => environment.includes(mark))) return true;
    const children = table.filter(({ parentPid }) => parentPid === this.#childPid);
    return children.some(({ environment }) => !environment.some((entry) => entry.startsWith(`${VARIABLE}=`)));
  }

  /** The marked process nearest to the child. What a dead server left behind is no longer under the child. */
  #rootOf(mark: string, table: ProcessEntry[]): number | undefined {
    let level = [this.#childPid];
    for (let depth = 0; depth < MAX_DEPTH; depth += 1) {
      const parents = level;
      const children = table.filter(({ parentPid }) => parents.includes(parentPid));
      const marked = children.filter(({ environment }) => environment.includes(mark));
      // The newest, since one that is being replaced may still be on its way out.
      if (marked.length > 0) return marked.sort((a, b) => b.startedAt - a.startedAt)[0]?.pid;
      level = children.map(({ pid }) => pid);
    }
    return undefined;
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
