import { SECOND_MS } from '../../../shared/duration.ts';
import { indexStep } from '../store/search/index-step.ts';
import type { Services } from '../supervisor/services.ts';

/** A search reads for itself whatever is not indexed yet, so the index need not hurry. */
const LOOK_EVERY_MS = 5 * SECOND_MS;
/** While it catches up, it leaves most of the time to the agents. */
const BETWEEN_STEPS_MS = 20;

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
      return writes.problem === null && indexStep(database);
    } catch (error) {
      if (writes.report(error) === null) throw error;
      return false;
    }
  }

  runIn(LOOK_EVERY_MS);
  return () => {
    clearTimeout(timer);
  };
}
