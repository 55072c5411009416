import type { Result } from '../../../shared/problem.ts';
import { type BriefedEvent, eventText } from '../briefing/briefing.ts';
import type { Journal } from '../journal/journal.ts';
import type { OwnToolHandlers } from './tools.ts';

export interface OwnToolNeeds {
  agentId: number;
  journal: Pick<Journal, 'announce' | 'shown'>;
  notes: { save: (text: string) => Result<unknown> };
  /** Those of the running tick. */
  events: () => BriefedEvent[];
  taskDone: (summary: string) => void;
  onMessage: (message: string) => void;
}

/** What the tools of the `tickwork` server do for one agent. */
export function ownToolHandlers(needs: OwnToolNeeds): OwnToolHandlers {
  const { agentId, journal, notes, events, taskDone, onMessage } = needs;
  return {
    taskDone,
    notify: (message) => {
      onMessage(message);
      journal.announce({ type: 'notify', agentId, message });
    },
    saveNotes: (text) => notes.save(journal.shown(text)),
    readEvent: (id, offset) => {
      const event = events().find((offered) => offered.id === id);
      return event ? eventText(event, offset) : null;
    },
  };
}
