import { fail, ok } from '../../../../shared/problem.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import type { Transcripts } from '../../interfaces/driver.ts';
import { hasConversation, listConversations, listConversationTurns } from '../../store/conversations.ts';
import type { Database } from '../../store/database.ts';
import { agentFinder, type Handlers, supervised } from './handler.ts';

export function conversationHandlers(
  fleet: Fleet,
  database: Database,
  transcripts: Pick<Transcripts, 'homeOf' | 'keep'>,
  isOwner: boolean,
): Handlers<'conversations.list' | 'conversations.turns' | 'conversations.resume'> {
  return {
    'conversations.list': (query) => ok(listConversations(database, query)),
    'conversations.turns': (query) => ok(listConversationTurns(database, query)),
    'conversations.resume': supervised(
      isOwner,
      agentFinder(fleet)(async (agent, { sessionId }) => {
        if (!hasConversation(database, agent.id, sessionId)) {
          return fail('no-such-conversation', 'This agent has had no such conversation.', 'Pick one from its list.');
        }
        const env = await agent.workplace.environment();
        // Left to find out, the child would give up the current conversation for an empty one.
        const kept = env.ok ? await transcripts.keep(transcripts.homeOf(env.value), sessionId) : env;
        if (!kept.ok) return kept;
        agent.runner.dispatch({ type: 'switch-conversation', sessionId });
        return ok(agent.status());
      }),
    ),
  };
}
