import { dirname, extname, resolve } from 'node:path';
import { realPath } from '../../files/real-path.ts';
import type { OwnCommand } from '../../interfaces/trigger-source.ts';
import { type AgentStore, commitNow } from '../../store/agent-store.ts';
import { beginOwnWrites, endOwnWrites } from '../../store/own-writes.ts';
import { FILE_CLOCK_LAG_MS, type FileChange, type FileWatcher } from './file-watcher.ts';

/** Past this, what is known of other writers is learned anew. */
const MAX_REMEMBERED = 10_000;

/**
 * Tells the watched files that a check writes from those that a person drops meanwhile. No system says who wrote a
 * file, so one counts as the command's only once a second run has written it again. In doubt, a file is news.
 */
export class CommandWrites {
  readonly #store: AgentStore;
  readonly #folder: string;
  /** By command. */
  readonly #own = new Map<string, Set<string>>();
  /** Files that changed while no command ran, and kinds of file for which a second run was of no use. */
  readonly #others = new Set<string>();
  #latest = { from: 0, to: 0 };

  constructor(store: AgentStore, folder: string) {
    this.#store = store;
    this.#folder = folder;
  }

  /** False while a command runs: until it is over, nobody knows whose a change is. */
  hasAuthors(changes: FileChange[]): boolean {
    const { from, to } = this.#latest;
    if (to === Infinity) return false;
    if (this.#others.size > MAX_REMEMBERED) this.#others.clear();
    for (const { path, changedAt } of changes) if (changedAt < from || changedAt > to) this.#others.add(path);
    return true;
  }

  async follow({ line, run, runAgain }: OwnCommand, watcher: Pick<FileWatcher, 'unreported' | 'flush'>): Promise<void> {
    const { database, writes, agentId } = this.#store;
    const startedAt = Date.now();
    const changes = async (): Promise<Map<string, number>> => {
      const since = (await watcher.unreported()).filter(({ changedAt }) => changedAt >= this.#latest.from);
      return new Map(since.map(({ path, changedAt }) => [path, changedAt]));
    };
    const known = this.#own.get(line) ?? new Set();
    this.#latest = { from: startedAt - FILE_CLOCK_LAG_MS, to: Infinity };
    this.#claim([...known], startedAt);
    try {
      await run();
      const first = await changes();
      const own = known.intersection(first);
      this.#own.set(line, own);
      const doubtful = [...first.keys()].filter(
        (path) => !own.has(path) && !this.#others.has(path) && !this.#others.has(kindOf(path)),
      );
      if (doubtful.length === 0 || !(await runAgain())) return;
      const second = await changes();
      const repeated = doubtful.filter((path) => second.get(path) !== first.get(path) && second.has(path));
      for (const path of repeated) own.add(path);
      for (const path of doubtful) if (!own.has(path)) this.#others.add(kindOf(path));
      this.#claim(repeated, startedAt);
    } finally {
      const endedAt = Date.now();
      writes.add(() => endOwnWrites(database, agentId, startedAt, endedAt));
      writes.flush();
      this.#latest.to = endedAt;
      watcher.flush();
    }
  }

  #claim(paths: string[], since: number): void {
    if (paths.length === 0) return;
    const files = paths.map((path) => realPath(resolve(this.#folder, path)));
    commitNow(this.#store, () => beginOwnWrites(this.#store.database, this.#store.agentId, files, since));
  }
}

function kindOf(path: string): string {
  return `${dirname(path)}/*${extname(path)}`;
}
