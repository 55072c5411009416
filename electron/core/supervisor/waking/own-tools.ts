import type { AgentToolHandlers } from '../../agent-tools/tools.ts';
import { eventText } from '../../triggers/wake-text.ts';
import type { AgentContext } from '../agent-context.ts';
import type { Parts } from '../parts.ts';
import { saveNotes } from './notes.ts';

/** What the tools of the `tickwork` server do for one agent. */
export function ownToolHandlers(context: AgentContext, { turns, waking }: Parts): AgentToolHandlers {
  const { agentId, journal, secrets } = context;
  return {
    taskDone: (summary) => {
      const turn = turns.current();
      turn.taskSummary = summary;
      turn.worked('task_done', Date.now());
    },
    notify: (message) => {
      journal.announce({ type: 'notify', agentId, message: secrets.hide(message) });
    },
    saveNotes: (notes) => saveNotes(context, agentId, secrets.hide(notes)),
    readEvent: (id, offset) => {
      const event = waking.queue.offered.find((offered) => offered.id === id);
      return event ? eventText(event, offset) : null;
    },
  };
}
