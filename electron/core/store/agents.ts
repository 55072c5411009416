import { type Agent, type AgentDefinition, definitionSchema } from '../../../shared/agent/definition.ts';
import type { PromptVersion } from '../../../shared/api/agents.ts';
import type { Database } from './database.ts';
import { unsavedWant } from './wants.ts';
import { withDefaults } from './with-defaults.ts';

/** For a write of the agent `?1`, which may be queued behind its removal. */
export const IF_AGENT_EXISTS = 'WHERE EXISTS (SELECT 1 FROM agents WHERE id = ?1)';

interface AgentRow {
  id: number;
  definition: string;
  promptVersion: number;
}

export function listAgents(database: Database): Agent[] {
  return database
    .all<AgentRow>('SELECT id, definition, prompt_version AS promptVersion FROM agents ORDER BY id')
    .map((row) => ({
      ...row,
      definition: withDefaults(definitionSchema, JSON.parse(row.definition)) as AgentDefinition,
    }));
}

export function insertAgent(database: Database, definition: AgentDefinition, now: number): Agent {
  return database.transaction(() => {
    const { rowId } = database.run(
      'INSERT INTO agents (name, definition, prompt_version) VALUES (?, ?, 1)',
      definition.name,
      JSON.stringify(definition),
    );
    const agent = { id: rowId, definition, promptVersion: 1 };
    insertPromptVersion(database, agent, now);
    return agent;
  });
}

export function updateAgent(database: Database, before: Agent, definition: AgentDefinition, now: number): Agent {
  const newPrompt = definition.prompt !== before.definition.prompt;
  const agent = { id: before.id, definition, promptVersion: before.promptVersion + Number(newPrompt) };
  database.transaction(() => {
    database.run(
      'UPDATE agents SET name = ?, definition = ?, prompt_version = ? WHERE id = ?',
      definition.name,
      JSON.stringify(definition),
      agent.promptVersion,
      agent.id,
    );
    if (newPrompt) insertPromptVersion(database, agent, now);
  });
  return agent;
}

/** A long history takes seconds to delete, during which other agents must go on. False once none is left. */
export function deleteSomeHistory(database: Database, agentId: number): boolean {
  const sql = 'DELETE FROM entries WHERE id IN (SELECT id FROM entries WHERE agent_id = ? LIMIT 100)';
  return database.run(sql, agentId).changes > 0;
}

export function deleteAgent(database: Database, agentId: number): void {
  database.run('DELETE FROM agents WHERE id = ?', agentId);
}

export function listPromptVersions(database: Database, agentId: number): PromptVersion[] {
  return database.all(
    `SELECT version, text, created_at AS createdAt, ticks, failed, checked, passed, cost_usd AS costUsd
     FROM prompt_versions WHERE agent_id = ? ORDER BY version DESC`,
    agentId,
  );
}

/** What the supervisor keeps of an agent between launches. */
export function readSavedState(database: Database, agentId: number): unknown {
  const row = database.get<{ saved: string }>('SELECT memory AS saved FROM agent_memory WHERE agent_id = ?', agentId);
  const memory = row === undefined ? {} : (JSON.parse(row.saved) as object);
  const want = unsavedWant(database, agentId);
  return want ? { ...memory, want } : memory;
}

export function writeSavedState(database: Database, agentId: number, json: string): void {
  database.run('INSERT OR REPLACE INTO agent_memory (agent_id, memory) VALUES (?, ?)', agentId, json);
}

function insertPromptVersion(database: Database, agent: Agent, now: number): void {
  database.run(
    'INSERT INTO prompt_versions (agent_id, version, text, created_at) VALUES (?, ?, ?, ?)',
    agent.id,
    agent.promptVersion,
    agent.definition.prompt,
    now,
  );
}
