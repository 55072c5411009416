import type { Conversation } from '../../../shared/api/agents.ts';
import type { Entry } from '../../../shared/ledger.ts';
import { AFTER_ALL, type Database } from './database.ts';
import { selectEntries } from './entries.ts';
import { nestTokens, SELECT_SPEND, type SpendRow } from './spend-columns.ts';

export function openConversation(database: Database, agentId: number, sessionId: string, now: number): void {
  database.run(
    `INSERT INTO conversations (agent_id, session_id, started_at) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET ended_at = NULL, end_reason = NULL`,
    agentId,
    sessionId,
    now,
  );
}

export function closeConversation(
  database: Database,
  agentId: number,
  sessionId: string,
  end: { at: number; reason: string },
): void {
  database.run(
    'UPDATE conversations SET ended_at = ?, end_reason = ? WHERE agent_id = ? AND session_id = ?',
    end.at,
    end.reason,
    agentId,
    sessionId,
  );
}

export function hasConversation(database: Database, agentId: number, sessionId: string): boolean {
  return database.number('SELECT 1 FROM conversations WHERE agent_id = ? AND session_id = ?', agentId, sessionId) === 1;
}

export function listConversations(
  database: Database,
  query: { agentId: number; startedBefore?: number; limit: number },
): Conversation[] {
  return database
    .all<SpendRow<Conversation>>(
      `SELECT session_id AS sessionId, started_at AS startedAt, ended_at AS endedAt, end_reason AS endReason, ticks,
         coalesce(${firstSummary("outcome = 'worked'")}, ${firstSummary('TRUE')}) AS about, ${SELECT_SPEND}
       FROM conversations WHERE agent_id = ? AND started_at < ? ORDER BY started_at DESC LIMIT ?`,
      query.agentId,
      query.startedBefore ?? AFTER_ALL,
      query.limit,
    )
    .map(nestTokens);
}

/** `condition` is SQL of ours. */
function firstSummary(condition: string): string {
  return `(SELECT summary FROM entries INDEXED BY entries_by_conversation
    WHERE ${isSummaryIn('conversations.session_id')} AND ${condition} ORDER BY id LIMIT 1)`;
}

/** In the words of the index, or it is not used. `sessionId` is SQL of ours. */
function isSummaryIn(sessionId: string): string {
  return `substr(entries.session_id, 1, 4) = substr(${sessionId}, 1, 4) AND entries.session_id = ${sessionId}
    AND summary IS NOT NULL`;
}

export function listConversationTurns(
  database: Database,
  query: { agentId: number; sessionId: string; limit: number },
): Entry[] {
  return selectEntries(
    database,
    `INDEXED BY entries_by_conversation WHERE ${isSummaryIn('?1')} AND agent_id = ?2 ORDER BY id DESC LIMIT ?3`,
    query.sessionId,
    query.agentId,
    query.limit,
  ).reverse();
}
