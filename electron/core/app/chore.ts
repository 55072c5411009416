import { inspect } from 'node:util';
import type { WriteQueue } from '../store/write-queue.ts';

interface ChorePlan {
  /** For the log, such as "Pruning". */
  name: string;
  firstMs: number;
  everyMs: number;
  /** After a step that says there is more to do. */
  betweenStepsMs?: number;
  step: () => boolean;
}

export interface ChoreNeeds {
  writes: WriteQueue;
  log: (message: string) => void;
}

export interface Chore {
  runSoon: () => void;
  stop: () => void;
}

/** Repeats work on the database for as long as the app runs, whatever became of the last attempt. */
export function startChore(plan: ChorePlan, { writes, log }: ChoreNeeds): Chore {
  const { name, firstMs, everyMs, betweenStepsMs = 0, step } = plan;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  function runIn(delayMs: number): void {
    clearTimeout(timer);
    if (isStopped) return;
    timer = setTimeout(() => {
      runIn(attempt() ? betweenStepsMs : everyMs);
    }, delayMs).unref();
  }

  function attempt(): boolean {
    try {
      return step();
    } catch (error) {
      if (writes.report(error) === null) log(`${name} failed: ${inspect(error)}`);
      return false;
    }
  }

  runIn(firstMs);
  return {
    runSoon: () => {
      runIn(0);
    },
    stop: () => {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}
