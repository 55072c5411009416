import { DAY_MS, MINUTE_MS } from '../../../shared/duration.ts';
import { AFTER_ALL, type Database } from './database.ts';

/** A watcher that is started later than this takes such a write for news. */
const KEPT_MS = 30 * DAY_MS;
/** A running watcher has reported a write by then. */
const REPORTED_MS = MINUTE_MS;

/** `paths` are the real paths of files, which then wake no agent. */
export function beginOwnWrites(database: Database, agentId: number, paths: string[], at: number): void {
  database.run('DELETE FROM own_writes WHERE agent_id = ? AND to_at < ?', agentId, at - KEPT_MS);
  for (const path of paths) {
    database.run(
      'DELETE FROM own_writes WHERE path = ? AND agent_id = ? AND to_at < ?',
      path,
      agentId,
      at - REPORTED_MS,
    );
    database.run('INSERT INTO own_writes VALUES (?, ?, ?, ?)', agentId, path, at, AFTER_ALL);
  }
}

export function endOwnWrites(database: Database, agentId: number, fromAt: number, toAt: number): void {
  const sql = 'UPDATE own_writes SET to_at = ? WHERE agent_id = ? AND to_at = ? AND from_at = ?';
  database.run(sql, toAt, agentId, AFTER_ALL, fromAt);
}

/** After a kill, nobody knows when they ended. */
export function dropOpenOwnWrites(database: Database, agentId: number): void {
  database.run('DELETE FROM own_writes WHERE agent_id = ? AND to_at = ?', agentId, AFTER_ALL);
}

/** The write was at some time from `from` to `to`. */
export function isOwnWrite(database: Database, file: string, { from, to }: { from: number; to: number }): boolean {
  const sql = 'SELECT 1 FROM own_writes WHERE path = ? AND from_at <= ? AND to_at >= ?';
  return database.number(sql, file, to, from) === 1;
}
