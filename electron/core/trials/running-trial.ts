import { inspect } from 'node:util';
import type { Verdict } from '../../../shared/ledger.ts';
import { messageOf } from '../../../shared/problem.ts';
import { failed, interrupted } from '../agent/lifecycle/verdict.ts';
import { realPath } from '../files/real-path.ts';
import { makeScratchFolder, removeScratchFolder } from '../process/scratch-folder.ts';
import { type Run, runCell, type Setting } from './run-cell.ts';
import { openScratch, type Scratch, type ScratchNeeds } from './scratch.ts';

interface Needs {
  setting: Omit<Setting, 'stopped'>;
  scratch: ScratchNeeds;
  /** Why no more may be spent, if that is so. */
  whyHalted: () => { code: string; cause: string } | null;
  log: (message: string) => void;
}

type PlannedRun = Omit<Run, 'openScratch'>;

/** A draft and the live prompt side by side. More would crowd the machine that the live agent works on. */
const RUNS_AT_ONCE = 2;

/** Takes the runs of one trial, and leaves nothing of them behind. */
export class RunningTrial {
  readonly id: number;
  /** Gives why it ended early, if it did. */
  readonly ended: Promise<string | null>;
  readonly #needs: Needs;
  readonly #stop = new AbortController();
  #wasCutShort = false;

  constructor(id: number, runs: PlannedRun[], needs: Needs) {
    this.id = id;
    this.#needs = needs;
    const waiting = runs.values();
    const work = async (): Promise<void> => {
      for (const run of waiting) run.cell.end(await this.#take(run));
    };
    this.ended = Promise.all(Array.from({ length: RUNS_AT_ONCE }, work)).then(() =>
      this.#wasCutShort ? (this.#stop.signal.reason as Verdict).reason : null,
    );
  }

  stop(verdict: Verdict): void {
    this.#stop.abort(verdict);
  }

  /** After anybody has spent something. */
  heedLimits(): void {
    const halt = this.#needs.whyHalted();
    if (halt) this.stop(interrupted(halt.code, halt.cause));
  }

  async #take(run: PlannedRun): Promise<Verdict> {
    const { setting, scratch, log } = this.#needs;
    const { signal: stopped } = this.#stop;
    const spawnerId = scratch.spawner.id;
    this.heedLimits();
    if (stopped.aborted) {
      this.#wasCutShort = true;
      return { ...(stopped.reason as Verdict), outcome: 'skipped' };
    }
    const roots = new Map<string, string>();
    const open = async (): Promise<Scratch> => {
      const name = run.cell.id.toString(36) + '_'.repeat(roots.size);
      const root = realPath(await makeScratchFolder(spawnerId, name));
      roots.set(name, root);
      return openScratch(root, run.tick.start, scratch);
    };
    try {
      return await runCell({ ...run, openScratch: open }, { ...setting, stopped });
    } catch (error) {
      log(`A run of a trial failed: ${inspect(error)}`);
      return failed('trial', `The run could not be made: ${messageOf(error)}`);
    } finally {
      this.#wasCutShort ||= this.#stop.signal.aborted;
      const { transcripts } = setting.driver;
      for (const [name, root] of roots) {
        await Promise.all([
          removeScratchFolder(spawnerId, name),
          transcripts.removeUnder(transcripts.homeOf(scratch.environment.env), root),
        ]).catch((error: unknown) => log(`${root} cannot be removed: ${messageOf(error)}`));
      }
    }
  }
}
