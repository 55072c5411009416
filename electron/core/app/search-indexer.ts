import { SECOND_MS } from '../../../shared/duration.ts';
import { compactStep, indexStep } from '../store/search/index-step.ts';
import type { Services } from '../supervisor/services.ts';

/** Launch has better things to do. */
const FIRST_LOOK_MS = 5 * SECOND_MS;
/** Each look that finds rows writes the newest block again, and a search reads for itself what is not indexed yet. */
const LOOK_EVERY_MS = 30 * SECOND_MS;
/** While it catches up, it leaves most of the time to the agents. */
const BETWEEN_STEPS_MS = 50;

/** Keeps the search index up with the history, apart from the writes of running agents. Returns how to stop it. */
export function startSearchIndexer({ database, writes }: Pick<Services, 'database' | 'writes'>): () => void {
  let timer: NodeJS.Timeout;

  function runIn(delayMs: number): void {
    timer = setTimeout(() => {
      runIn(index() ? BETWEEN_STEPS_MS : LOOK_EVERY_MS);
    }, delayMs).unref();
  }

  function index(): boolean {
    try {
      return writes.problem === null && (compactStep(database) || indexStep(database));
    } catch (error) {
      if (writes.report(error) === null) throw error;
      return false;
    }
  }

  runIn(FIRST_LOOK_MS);
  return () => {
    clearTimeout(timer);
  };
}
