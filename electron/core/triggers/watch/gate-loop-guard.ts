import { oneLine } from '../../../../shared/format.ts';
import type { Hold } from '../../../../shared/status.ts';
import { FILE_CLOCK_LAG_MS, type FileChange } from './file-watcher.ts';

/** A person may save one file during several test runs in a row, but hardly during this many. */
const RUNS_TO_HOLD = 20;

/** Notices a gate that writes a watched file, as a test run writes its report, and so runs itself again for ever. */
export class GateLoopGuard {
  /** Since the latest run that files woke. */
  readonly #changes = new Map<string, FileChange>();
  #run = { from: 0, to: 0 };
  /** The files that changed during each of so many such runs in a row. */
  #streak = { paths: new Set<string>(), runs: 0 };

  filesChanged(changes: FileChange[]): void {
    for (const change of changes) this.#changes.set(change.path, change);
  }

  /** Gives the function to call when the run has ended. */
  gateStarted(): () => void {
    const run = { from: Date.now() - FILE_CLOCK_LAG_MS, to: Infinity };
    if (this.#changes.size > 0) {
      const { from, to } = this.#run;
      const during = [...this.#changes.values()].filter(
        ({ changedAt }) => changedAt >= from && Math.floor(changedAt) <= to,
      );
      const paths = during.map(({ path }) => path);
      const again = paths.filter((path) => this.#streak.paths.has(path));
      this.#streak =
        again.length > 0 ? { paths: new Set(again), runs: this.#streak.runs + 1 } : { paths: new Set(paths), runs: 1 };
      this.#changes.clear();
      this.#run = run;
    }
    return () => {
      run.to = Date.now();
    };
  }

  get hold(): Hold | null {
    const [path] = this.#streak.paths;
    if (this.#streak.runs < RUNS_TO_HOLD || path === undefined) return null;
    return {
      code: 'self-trigger',
      cause: `The agent keeps triggering itself: ${oneLine(path, 200)} is watched, and changes each time its gate runs.`,
      remedy: 'Leave what the gate writes out with a "!" pattern. Then Resume.',
      until: null,
    };
  }

  forgive(): void {
    this.#streak = { paths: new Set(), runs: 0 };
  }
}
