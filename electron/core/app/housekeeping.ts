import { MEGABYTE } from '../../../shared/format.ts';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration.ts';
import { pruneStep } from '../store/retention.ts';
import type { Services } from '../supervisor/services.ts';
import { startSearchIndexer } from './search-indexer.ts';

/** Launch has better things to do. */
const FIRST_RUN_MS = 5 * SECOND_MS;
const RUN_EVERY_MS = 10 * MINUTE_MS;

export interface Housekeeping {
  runSoon: () => void;
  stop: () => void;
}

/** Keeps the history searchable and within the user's limits, a little at a time. */
export function startHousekeeping({ database, writes, settings }: Services): Housekeeping {
  const stopIndexing = startSearchIndexer({ database, writes });
  let timer: NodeJS.Timeout | undefined;

  function runIn(delayMs: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      runIn(prune() ? 0 : RUN_EVERY_MS);
    }, delayMs).unref();
  }

  function prune(): boolean {
    if (!writes.flush()) return false;
    const { keepDays, keepMb } = settings();
    try {
      return pruneStep(database, {
        oldestAt: keepDays === null ? 0 : Date.now() - keepDays * DAY_MS,
        maxBytes: (keepMb ?? Infinity) * MEGABYTE,
      });
    } catch (error) {
      if (writes.report(error) === null) throw error;
      return false;
    }
  }

  runIn(FIRST_RUN_MS);
  return {
    runSoon: () => {
      runIn(0);
    },
    stop: () => {
      stopIndexing();
      clearTimeout(timer);
    },
  };
}
