import type { ListedTool, ToolView } from '../../../shared/scope/overview.ts';
import { IF_AGENT_EXISTS } from './agents.ts';
import type { Database } from './database.ts';

export type KnownTool = ListedTool & Pick<ToolView, 'isNew'>;
export type ToolUse = Pick<ToolView, 'calls' | 'lastCalledAt'>;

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
