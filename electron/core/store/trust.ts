import { IF_AGENT_EXISTS } from './agents.ts';
import type { Database } from './database.ts';

/** What was approved for one folder says nothing about another. */
export function readTrust(database: Database, agentId: number, folder: string): unknown {
  const row = database.get<{ record: string }>(
    'SELECT record FROM trust WHERE agent_id = ? AND folder = ?',
    agentId,
    folder,
  );
  return row === undefined ? {} : JSON.parse(row.record);
}

export function writeTrust(database: Database, agentId: number, folder: string, record: object): void {
  database.run(
    `INSERT OR REPLACE INTO trust SELECT ?1, ?2, ?3 ${IF_AGENT_EXISTS}`,
    agentId,
    folder,
    JSON.stringify(record),
  );
}
