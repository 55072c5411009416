import type { Notes } from '../../../shared/api/triggers.ts';
import type { CheckValues } from './check-values.ts';
import type { Database } from './database.ts';

export interface AgentValues extends CheckValues {
  notes: Notes;
  webhookToken: string;
  /** The full path that it was last read from. */
  agentFile: string;
  /** `of` tells what was watched or run, since the value means nothing once that has been edited. */
  watchedUntil: { of: string; at: number };
  gateBaseline: { of: string; fingerprint: string };
  /** A merge has begun to write the user's files, and has not finished. */
  isMergeHalfWritten: boolean;
  worktree: {
    origin: string;
    path: string;
    branch: string;
    cwd: string;
    setUpWith: string | null;
    /** Its files are not all there yet. Absent means that they are. */
    isHalfMade?: boolean;
  };
}

export function readAgentValue<Key extends keyof AgentValues>(
  database: Database,
  agentId: number,
  key: Key,
): AgentValues[Key] | null {
  const row = database.get<{ value: string }>(
    'SELECT value FROM waking_values WHERE agent_id = ? AND key = ?',
    agentId,
    key,
  );
  return row === undefined ? null : (JSON.parse(row.value) as AgentValues[Key]);
}

/** Does nothing for an agent that has been removed meanwhile. */
export function writeAgentValue<Key extends keyof AgentValues>(
  database: Database,
  agentId: number,
  key: Key,
  value: AgentValues[Key],
): void {
  database.run(
    'INSERT OR REPLACE INTO waking_values (agent_id, key, value) SELECT id, ?, ? FROM agents WHERE id = ?',
    key,
    JSON.stringify(value),
    agentId,
  );
}
