import { type News, type NewsKind, NOTIFIED, type Unread } from '../../../shared/news.ts';
import type { Database } from './database.ts';

export interface NewNews {
  agentId: number;
  /** Null for the agent's latest entry. */
  entryId: number | null;
  kind: NewsKind;
  at: number;
  text: string;
}

/** Beside `max`, SQLite gives the other columns of that same row. */
const LATEST = 'max(news.id) AS lastId, entry_id AS entryId, number, at, text, count(*) AS count';
const FROM = 'FROM news CROSS JOIN entries ON entries.id = entry_id WHERE news.agent_id = ?';

export function insertNews(database: Database, { agentId, entryId, kind, at, text }: NewNews): void {
  database.run(
    `INSERT INTO news (agent_id, entry_id, kind, at, text) SELECT agent_id, id, ?3, ?4, ?5 FROM entries
     WHERE id = coalesce(?2, (SELECT max(id) FROM entries WHERE agent_id = ?1 AND quiet = 0))`,
    agentId,
    entryId,
    kind,
    at,
    text,
  );
}

/** One row for each kind. */
export function foldUnread(database: Database, agentId: number): Unread[] {
  return database.all(`SELECT news.kind, ${LATEST} ${FROM} AND is_read = 0 GROUP BY news.kind`, agentId);
}

/** One row for each text, newest first. */
export function listUnread(database: Database, agentId: number, kind: NewsKind, limit: number): News[] {
  return database.all(
    `SELECT ${LATEST} ${FROM} AND is_read = 0 AND news.kind = ? GROUP BY text ORDER BY lastId DESC LIMIT ?`,
    agentId,
    kind,
    limit,
  );
}

/** Read or not. One row for each text, newest first. */
export function listMessagesSince(database: Database, agentId: number, since: number, limit: number): News[] {
  return database.all(
    `SELECT ${LATEST} ${FROM} AND news.kind = 'message' AND at >= ? GROUP BY text ORDER BY lastId DESC LIMIT ?`,
    agentId,
    since,
    limit,
  );
}

/** Ticks that did nothing but send a message. */
export function countNotifyingTicks(database: Database, agentId: number, since: number): number {
  return database.number(
    `SELECT count(DISTINCT entry_id) ${FROM} AND at >= ? AND entries.kind = 'tick' AND reason_code = ?`,
    agentId,
    since,
    NOTIFIED,
  );
}

export function markRead(database: Database, agentId: number, kind: NewsKind, throughId: number): void {
  const sql = 'UPDATE news SET is_read = 1 WHERE agent_id = ? AND is_read = 0 AND kind = ? AND id <= ?';
  database.run(sql, agentId, kind, throughId);
}
