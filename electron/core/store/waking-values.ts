import type { Notes } from '../../../shared/api/triggers.ts';
import type { Database } from './database.ts';

export interface WakingValues {
  notes: Notes;
  webhookToken: string;
  /** `of` tells what was watched or run, since the value means nothing once that has been edited. */
  watchedUntil: { of: string; at: number };
  gateBaseline: { of: string; fingerprint: string };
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

export function readWakingValue<Key extends keyof WakingValues>(
  database: Database,
  agentId: number,
  key: Key,
): WakingValues[Key] | null {
  const row = database.get<{ value: string }>(
    'SELECT value FROM waking_values WHERE agent_id = ? AND key = ?',
    agentId,
    key,
  );
  return row === undefined ? null : (JSON.parse(row.value) as WakingValues[Key]);
}

/** Does nothing for an agent that has been removed meanwhile. */
export function writeWakingValue<Key extends keyof WakingValues>(
  database: Database,
  agentId: number,
  key: Key,
  value: WakingValues[Key],
): void {
  database.run(
    'INSERT OR REPLACE INTO waking_values (agent_id, key, value) SELECT id, ?, ? FROM agents WHERE id = ?',
    ...[key, JSON.stringify(value), agentId],
  );
}
