import { ok, type Result } from '../../../shared/problem.ts';
import { type AgentStore, commitNow } from '../store/agent-store.ts';
import { countUnreviewedTurns, markReviewed } from '../store/turn-changes.ts';

/** How much of what an agent changed nobody has looked at. */
export class Review {
  readonly #store: AgentStore;
  readonly #onMarked: () => void;
  #turns: number | null = null;

  constructor(store: AgentStore, onMarked: () => void) {
    this.#store = store;
    this.#onMarked = onMarked;
  }

  /** Read for every status, so it is counted only after a change. */
  get unreviewedTurns(): number {
    return (this.#turns ??= countUnreviewedTurns(this.#store.database, this.#store.agentId));
  }

  mark(throughEntryId: number): Result<null> {
    const marked = commitNow(this.#store, () =>
      markReviewed(this.#store.database, this.#store.agentId, throughEntryId),
    );
    if (!marked.ok) return marked;
    this.#onMarked();
    return ok(null);
  }

  forget(): void {
    this.#turns = null;
  }
}
