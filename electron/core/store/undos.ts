import type { Database } from './database.ts';

/** One that is `undoing` or `redoing` when Tickwork starts was cut off. */
export type UndoState = 'undoing' | 'undone' | 'redoing' | 'redone';

export interface UndoRow {
  id: number;
  state: UndoState;
  body: string;
}

interface NewUndo {
  agentId: number;
  trees: string[];
  body: string;
}

/** It is pruned with the agent's latest change, since it may hold the only copy of what it overwrote just now. */
export function insertUndo(database: Database, { agentId, trees, body }: NewUndo): number {
  const sql = `INSERT INTO undos (agent_id, change_id, state, old_tree, new_tree, body)
    SELECT agent_id, max(id), 'undoing', ?, ?, ? FROM turn_changes WHERE agent_id = ?`;
  return database.run(sql, ...trees, body, agentId).rowId;
}

export function startRedo(database: Database, id: number, { trees, body }: Pick<NewUndo, 'trees' | 'body'>): void {
  database.run(
    "UPDATE undos SET state = 'redoing', old_tree = ?, new_tree = ?, body = ? WHERE id = ?",
    ...trees,
    body,
    id,
  );
}

export function setUndoState(database: Database, id: number, state: UndoState): void {
  database.run('UPDATE undos SET state = ? WHERE id = ?', state, id);
}

/** The latest first. */
export function listUndos(database: Database, agentId: number, state: UndoState): UndoRow[] {
  return database.all(
    'SELECT id, state, body FROM undos WHERE agent_id = ? AND state = ? ORDER BY id DESC',
    agentId,
    state,
  );
}

/** Those of which the agent believes the opposite, oldest first. */
export function listUntoldUndos(database: Database, agentId: number): UndoRow[] {
  return database.all(
    `SELECT id, state, body FROM undos INDEXED BY undos_untold
     WHERE agent_id = ? AND state != told_state AND state IN ('undone', 'redone') ORDER BY id`,
    agentId,
  );
}

export function setToldState(database: Database, { id, state }: UndoRow): void {
  database.run('UPDATE undos SET told_state = ? WHERE id = ?', state, id);
}
