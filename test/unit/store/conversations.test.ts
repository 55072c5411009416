import { expect, test } from 'vitest';
import {
  listConversations,
  listConversationTurns,
  openConversation,
} from '../../../electron/core/store/conversations.ts';
import { queriesOf } from '../../support/history.ts';
import { emptyLedger } from '../../support/ledger.ts';

test('conversations whose ids start alike keep their own turns, and are found by the index', () => {
  const { database, writes, journal, addAgent } = emptyLedger();
  const agentId = addAgent('agent');
  const ids = ['abcd-one', 'abcd-two'];
  for (const [at, sessionId] of ids.entries()) {
    openConversation(database, agentId, sessionId, at);
    journal.save({ ...journal.open({ agentId, kind: 'tick', sessionId }), summary: `In ${sessionId}` });
  }
  writes.flush();

  const all = () => listConversations(database, { agentId, limit: 10 });
  const turns = () => listConversationTurns(database, { agentId, sessionId: ids[1], limit: 10 });
  expect(all().map(({ about }) => about)).toEqual(['In abcd-two', 'In abcd-one']);
  expect(turns().map(({ summary }) => summary)).toEqual(['In abcd-two']);
  const steps = queriesOf(database, () => [all(), turns()]).flatMap(({ plan }) => plan);
  expect(steps.filter((step) => step.includes('entries'))).toEqual(
    Array(3).fill('SEARCH entries USING INDEX entries_by_conversation (<expr>=?)'),
  );
});
