import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration.ts';
import { MEGABYTE } from '../../../shared/format.ts';
import type { Settings } from '../../../shared/settings.ts';
import type { Store } from '../store/agent-store.ts';
import { pruneStep } from '../store/retention.ts';
import { type ChoreNeeds, startChore } from './chore.ts';
import { startSearchIndexer } from './search-indexer.ts';

/** Launch has better things to do. */
const FIRST_RUN_MS = 5 * SECOND_MS;
const RUN_EVERY_MS = 10 * MINUTE_MS;
/** Each write looks too. This is for agents that are waiting, which no command can reach without the folder. */
const LOOK_FOR_FILE_MS = 5 * SECOND_MS;

export interface Housekeeping {
  runSoon: () => void;
  stop: () => void;
}

/** Keeps the history searchable and within the user's limits, a little at a time. */
export function startHousekeeping(needs: Store & ChoreNeeds & { settings: () => Settings }): Housekeeping {
  const { database, writes, settings } = needs;

  function prune(): boolean {
    if (!writes.flush()) return false;
    const { keepDays, keepMb } = settings();
    return pruneStep(database, {
      oldestAt: keepDays === null ? 0 : Date.now() - keepDays * DAY_MS,
      maxBytes: (keepMb ?? Infinity) * MEGABYTE,
    });
  }

  function lookForFile(): boolean {
    database.assertInPlace();
    return false;
  }

  const indexing = startSearchIndexer(needs);
  const pruning = startChore({ name: 'Pruning', firstMs: FIRST_RUN_MS, everyMs: RUN_EVERY_MS, step: prune }, needs);
  const looking = startChore(
    { name: 'Looking for the database', firstMs: LOOK_FOR_FILE_MS, everyMs: LOOK_FOR_FILE_MS, step: lookForFile },
    needs,
  );
  return {
    runSoon: pruning.runSoon,
    stop: () => {
      for (const chore of [indexing, pruning, looking]) chore.stop();
    },
  };
}
