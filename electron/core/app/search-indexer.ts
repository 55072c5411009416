import { SECOND_MS } from '../../../shared/duration.ts';
import type { Store } from '../store/agent-store.ts';
import { indexStep } from '../store/search/index-step.ts';
import { type Chore, type ChoreNeeds, startChore } from './chore.ts';

/** Launch has better things to do. */
const FIRST_LOOK_MS = 5 * SECOND_MS;
/** Each look that finds rows writes the newest segment again, and a search reads for itself what is not indexed yet. */
const LOOK_EVERY_MS = 30 * SECOND_MS;
/** While it catches up, it leaves most of the time to the agents. */
const BETWEEN_STEPS_MS = 50;

/** Keeps the search index up with the history, apart from the writes of running agents. */
export function startSearchIndexer({ database, writes, log }: Store & ChoreNeeds): Chore {
  const step = (): boolean => writes.problem === null && indexStep(database);
  return startChore(
    { name: 'Indexing', firstMs: FIRST_LOOK_MS, everyMs: LOOK_EVERY_MS, betweenStepsMs: BETWEEN_STEPS_MS, step },
    { writes, log },
  );
}
