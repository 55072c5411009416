import { DAY_MS } from '../../../shared/duration.ts';
import type { Database } from './database.ts';

/** Each is an agent value of its own, which holds the time at which it came. */
const KEY_PREFIX = 'delivery:';
/** Longer than GitHub offers to redeliver. */
const REMEMBERED_MS = 8 * DAY_MS;

export function wasDelivered(database: Database, agentId: number, githubId: string): boolean {
  const sql = 'SELECT count(*) FROM waking_values WHERE agent_id = ? AND key = ?';
  return database.number(sql, agentId, KEY_PREFIX + githubId) > 0;
}

/** Forgets the old ones too. */
export function rememberDelivery(database: Database, agentId: number, githubId: string, now: number): void {
  database.run(
    'DELETE FROM waking_values WHERE agent_id = ? AND key GLOB ? AND CAST(value AS INTEGER) < ?',
    agentId,
    `${KEY_PREFIX}*`,
    now - REMEMBERED_MS,
  );
  database.run(
    'INSERT INTO waking_values (agent_id, key, value) VALUES (?, ?, ?)',
    agentId,
    KEY_PREFIX + githubId,
    String(now),
  );
}
