import type { Approval } from '../../../shared/approval.ts';
import { IF_AGENT_EXISTS } from './agents.ts';
import type { Database } from './database.ts';

export interface StoredRequest {
  approval: Approval;
  /** Of the call as it was made. The approval itself has its secrets masked. */
  digest: string;
}

export function readRequests(database: Database, agentId: number): StoredRequest[] {
  const sql = 'SELECT digest, request FROM unanswered_requests WHERE agent_id = ? ORDER BY rowid';
  const rows = database.all<{ digest: string; request: string }>(sql, agentId);
  return rows.map(({ digest, request }) => ({ digest, approval: JSON.parse(request) as Approval }));
}

export function writeRequest(database: Database, { approval, digest }: StoredRequest): void {
  const sql = `INSERT OR REPLACE INTO unanswered_requests SELECT ?2, ?1, ?3, ?4 ${IF_AGENT_EXISTS}`;
  database.run(sql, approval.agentId, approval.id, digest, JSON.stringify(approval));
}

export function deleteRequest(database: Database, id: string): void {
  database.run('DELETE FROM unanswered_requests WHERE id = ?', id);
}
