import type { Entry } from '../../../shared/ledger.ts';
import type { Database } from './database.ts';

/** Enough for a fair average, and few enough to read their events at once. */
const RECENT_TICKS = 200;

export function countGatedTicks(database: Database, agentId: number, since: number): number {
  const sql = 'SELECT sum(gated) FROM totals WHERE agent_id = ? AND period_start >= ? AND gated > 0';
  return database.number(sql, agentId, since);
}

/** Those among its latest ticks that reached the model, newest first. */
export function listRecentIdleTicks(database: Database, agentId: number): Pick<Entry, 'id' | 'costUsd'>[] {
  return database.all(
    `SELECT id, cost_usd AS costUsd FROM (
       SELECT id, cost_usd, outcome FROM entries
       WHERE agent_id = ? AND quiet = 0 AND prompt_version IS NOT NULL ORDER BY id DESC LIMIT ?
     ) WHERE outcome = 'idle' ORDER BY id DESC`,
    agentId,
    RECENT_TICKS,
  );
}
