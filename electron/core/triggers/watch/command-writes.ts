import { dirname, extname, resolve } from 'node:path';
import { realPath } from '../../files/real-path.ts';
import type { OwnCommand } from '../../interfaces/trigger-source.ts';
import { type AgentStore, commitNow } from '../../store/agent-store.ts';
import { beginOwnWrites, endOwnWrites } from '../../store/own-writes.ts';
import { FILE_CLOCK_LAG_MS, type FileChange, type FileWatcher } from './file-watcher.ts';

/** Past this, what is known of other writers is learned anew. */
const MAX_REMEMBERED = 10_000;
const LIKE_A_REPORT = /report|result|coverage|junit|\.log$/i;

/**
 * Tells the watched files that a check writes from those that a person drops meanwhile. No system says who wrote a
 * file, so one counts as the command's only once a second run has written it again, or has added as many reports to the
 * same series. In doubt, a file is news.
 */
export class CommandWrites {
  readonly #store: AgentStore;
  readonly #folder: string;
  /** By command. */
  readonly #own = new Map<string, Set<string>>();
  /** By command, how many reports of each series one run writes. */
  readonly #series = new Map<string, Map<string, number>>();
  /** Files and series that changed while no command ran, and kinds of file for which a second run was of no use. */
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
    for (const { path, changedAt } of changes) {
      if (changedAt < from || changedAt > to) this.#others.add(path).add(seriesOf(path));
    }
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
      const unknown = [...first.keys()].filter((path) => !own.has(path) && !this.#others.has(path));
      const reports = this.#reportsAmong(unknown, line);
      this.#claim([...reports], startedAt);
      const doubtful = unknown.filter((path) => !reports.has(path) && !this.#others.has(kindOf(path)));
      if (doubtful.length === 0 || !(await runAgain())) return;
      const second = await changes();
      const repeated = doubtful.filter((path) => second.get(path) !== first.get(path) && second.has(path));
      for (const path of repeated) own.add(path);
      const once = doubtful.filter((path) => !own.has(path));
      const added = [...second.keys()].filter((path) => !first.has(path));
      const moreReports = this.#learnSeries(line, once, added);
      for (const path of once) if (!moreReports.has(path)) this.#others.add(kindOf(path));
      this.#claim([...repeated, ...moreReports], startedAt);
    } finally {
      const endedAt = Date.now();
      writes.add(() => endOwnWrites(database, agentId, startedAt, endedAt));
      writes.flush();
      this.#latest.to = endedAt;
      watcher.flush();
    }
  }

  /** One more than a run writes may be a person's, and nothing says which. */
  #reportsAmong(paths: string[], line: string): Set<string> {
    const counts = this.#series.get(line);
    const whole = [...Map.groupBy(paths, seriesOf)].filter(
      ([series, members]) => counts?.get(series) === members.length && !this.#others.has(series),
    );
    return new Set(whole.flatMap(([, members]) => members));
  }

  /** Gives the reports among the files that only one of two runs wrote. */
  #learnSeries(line: string, ofFirst: string[], ofSecond: string[]): Set<string> {
    const counts = this.#series.get(line) ?? new Map<string, number>();
    const again = Map.groupBy(ofSecond, seriesOf);
    for (const [series, { length }] of Map.groupBy(ofFirst, seriesOf)) {
      if (LIKE_A_REPORT.test(series) && again.get(series)?.length === length) counts.set(series, length);
    }
    this.#series.set(line, counts);
    return this.#reportsAmong(ofFirst, line).union(this.#reportsAmong(ofSecond, line));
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

/** Equal for names that differ only in a number, a time or a random id. */
function seriesOf(path: string): string {
  return path.replaceAll(/[\da-f]{4,}|\d+/gi, '\0').replaceAll(/\0+/g, '\0');
}
