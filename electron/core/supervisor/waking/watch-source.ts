import { resolve } from 'node:path';
import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import { counted, oneLine } from '../../../../shared/format.ts';
import type { Problem } from '../../../../shared/problem.ts';
import { takeFreshFileList } from '../../store/queued-events.ts';
import { readWakingValue, writeWakingValue } from '../../store/waking-values.ts';
import { FILE_CLOCK_LAG_MS, type FileChange, type FileWatcher, watchFiles } from '../../triggers/file-watcher.ts';
import type { AgentContext } from '../agent-context.ts';
import type { EventQueue } from './event-queue.ts';

/** Past this the list tells the agent nothing that a look at the folder would not. */
const MAX_LISTED_PATHS = 10_000;

/** Turns changes to an agent's watched files into stored events. */
export class WatchSource {
  problem: Problem | null = null;
  readonly #context: AgentContext;
  readonly #queue: EventQueue;
  readonly #onChanges: (changes: FileChange[]) => void;
  #running: { of: string; watcher: FileWatcher } | null = null;

  constructor(context: AgentContext, queue: EventQueue, onChanges: (changes: FileChange[]) => void) {
    this.#context = context;
    this.#queue = queue;
    this.#onChanges = onChanges;
  }

  /** Does nothing when it already watches just that. */
  follow({ folder, triggers }: AgentDefinition): void {
    const globs = triggers.flatMap((trigger) => ('watch' in trigger ? trigger.watch : []));
    const of = JSON.stringify([folder, globs]);
    if (this.#running?.of === of) return;
    void this.stop();
    if (globs.length === 0) return;

    const watcher = watchFiles({
      folder,
      globs,
      since: this.#watchedUntil(of),
      onBurst: (changes) => this.#store(of, changes),
      onError: (message) => {
        this.#report(message);
      },
    });
    this.#running = { of, watcher };
  }

  async stop(): Promise<void> {
    const running = this.#running;
    this.#running = null;
    this.problem = null;
    await running?.watcher.close();
  }

  /** Files that are already there when a pattern is first watched are no news. */
  #watchedUntil(of: string): number {
    const { database, writes } = this.#context;
    const known = readWakingValue(database, this.#context.agentId, 'watchedUntil');
    if (known?.of === of) return known.at;
    const at = Date.now() - FILE_CLOCK_LAG_MS;
    writes.add(() => {
      writeWakingValue(database, this.#context.agentId, 'watchedUntil', { of, at });
    });
    return at;
  }

  /** Bursts that no tick has seen yet become one event. */
  #store(of: string, changes: FileChange[]): boolean {
    const { database } = this.#context;
    // First, since storing may start the tick.
    this.#onChanges(changes);
    const { folder, worktree } = this.#context.agent().definition;
    // From a worktree, a relative path would name its own copy of the file, or none.
    const paths = changes.map(({ path }) => (worktree === false ? path : resolve(folder, path)));
    return this.#queue.acceptFiles(() => {
      writeWakingValue(database, this.#context.agentId, 'watchedUntil', { of, at: Date.now() - FILE_CLOCK_LAG_MS });
      const earlier = takeFreshFileList(database, this.#context.agentId)?.split('\n') ?? [];
      const lines = [...new Set([...earlier, ...paths.map(asLine)])];
      const listed = lines.slice(0, MAX_LISTED_PATHS);
      const label = `${lines.length > listed.length ? 'More than ' : ''}${counted(listed.length, 'file')} changed`;
      return { kind: 'watch', label, payload: listed.join('\n') };
    }).ok;
  }

  #report(message: string): void {
    if (this.problem !== null) return;
    const cause = `Some files cannot be watched: ${oneLine(message, 300)}.`;
    const remedy = "Narrow the patterns, or raise the system's limit on watched files. Then stop and resume the agent.";
    this.problem = { code: 'watch-failed', cause, remedy };
    this.#context.note('warning', `${cause} ${remedy}`);
    this.#context.publish({ type: 'waking', agentId: this.#context.agentId });
  }
}

/** A file's name may hold a line break. */
function asLine(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}
