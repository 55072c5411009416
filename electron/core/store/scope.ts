import type { Approval } from '../../../shared/approval.ts';
import type { ListedTool, ToolView } from '../../../shared/scope/overview.ts';
import type { Database } from './database.ts';

export type KnownTool = ListedTool & Pick<ToolView, 'isNew'>;
export type ToolUse = Pick<ToolView, 'calls' | 'lastCalledAt'>;

export interface StoredRequest {
  approval: Approval;
  /** Of the call as it was made. The approval itself has its secrets masked. */
  digest: string;
}

/** A write may be queued behind the removal of its agent. */
const IF_AGENT_EXISTS = 'WHERE EXISTS (SELECT 1 FROM agents WHERE id = ?1)';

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

export function countCall(database: Database, agentId: number, tool: string, at: number): void {
  database.run(
    `INSERT INTO tool_calls SELECT ?1, ?2, 1, ?3 ${IF_AGENT_EXISTS}
     ON CONFLICT DO UPDATE SET calls = calls + 1, last_called_at = excluded.last_called_at`,
    agentId,
    tool,
    at,
  );
}

export function moveCalls(database: Database, agentId: number, from: string, to: string): void {
  database.run('UPDATE OR REPLACE tool_calls SET tool = ? WHERE agent_id = ? AND tool = ?', to, agentId, from);
}

export function readToolUses(database: Database, agentId: number): Map<string, ToolUse> {
  const sql = 'SELECT tool, calls, last_called_at AS lastCalledAt FROM tool_calls WHERE agent_id = ?';
  return new Map(database.all<ToolUse & { tool: string }>(sql, agentId).map(({ tool, ...use }) => [tool, use]));
}

export function readServerTools(database: Database, agentId: number): Map<string, KnownTool[]> {
  const rows = database.all<{ server: string; tools: string }>(
    'SELECT server, tools FROM server_tools WHERE agent_id = ?',
    agentId,
  );
  return new Map(rows.map(({ server, tools }) => [server, JSON.parse(tools) as KnownTool[]]));
}

export function writeServerTools(database: Database, agentId: number, server: string, tools: KnownTool[]): void {
  database.run(
    `INSERT OR REPLACE INTO server_tools SELECT ?1, ?2, ?3 ${IF_AGENT_EXISTS}`,
    agentId,
    server,
    JSON.stringify(tools),
  );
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
