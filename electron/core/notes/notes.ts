import type { Notes } from '../../../shared/api/triggers.ts';
import type { Result } from '../../../shared/problem.ts';
import type { Briefing } from '../briefing/briefing.ts';
import type { ComingTurn, TickStage } from '../interfaces/tick-stage.ts';
import type { Journal } from '../journal/journal.ts';
import { type AgentStore, commitNow } from '../store/agent-store.ts';
import { readAgentValue, writeAgentValue } from '../store/agent-values.ts';

/** What an agent keeps from one conversation to the next. The first tick of each is shown it. */
export class AgentNotes implements TickStage {
  readonly #store: AgentStore;
  readonly #journal: Pick<Journal, 'publish'>;

  constructor(store: AgentStore, journal: Pick<Journal, 'publish'>) {
    this.#store = store;
    this.#journal = journal;
  }

  tell({ isOpening }: ComingTurn): Briefing {
    return isOpening ? { notes: this.read().text } : {};
  }

  read(): Notes {
    return readAgentValue(this.#store.database, this.#store.agentId, 'notes') ?? { text: '', savedAt: null };
  }

  save(text: string): Result<Notes> {
    const { database, agentId } = this.#store;
    const saved = commitNow(this.#store, () => {
      const notes = { text, savedAt: Date.now() };
      writeAgentValue(database, agentId, 'notes', notes);
      return notes;
    });
    if (saved.ok) this.#journal.publish({ type: 'triggers', agentId });
    return saved;
  }
}
