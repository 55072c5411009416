import type { SQLInputValue } from 'node:sqlite';
import type { ChangeScope, ChangingTurn } from '../../../shared/api/changes.ts';
import type { ChangeCounts } from '../../../shared/ledger.ts';
import type { Database } from './database.ts';

export interface NewTurnChange extends Omit<ChangeCounts, 'undone'> {
  entryId: number;
  beganAt: number;
  commits: number;
  trees: [string, string];
  body: string;
}

export interface TurnChangeRow extends Omit<ChangingTurn, 'id'> {
  id: number;
  entryId: number;
  undonePaths: string;
  body: string;
}

/** Word for word that of the index, or it is not used. */
const IS_UNREVIEWED = 'is_reviewed = 0 AND (files > undone_files OR (files = 0 AND commits > 0))';

const IS_UNPINNED = 'entry_id NOT IN (SELECT entry_id FROM tick_inputs WHERE is_pinned = 1)';

/** A second time, as after a kill, it changes nothing. */
export function insertTurnChange(database: Database, change: NewTurnChange): void {
  const { entryId, beganAt, files, added, removed, commits, trees, body } = change;
  database.run(
    `INSERT OR IGNORE INTO turn_changes (entry_id, agent_id, began_at, files, added, removed, commits, old_tree, new_tree, body)
     SELECT id, agent_id, ?, ?, ?, ?, ?, ?, ?, ? FROM entries WHERE id = ?`,
    ...[beganAt, files, added, removed, commits, ...trees, body, entryId],
  );
}

/** The entry keeps its counts when its snapshots are pruned. Most have none, and store `{}`. */
export function countChanges(database: Database, entryId: number): void {
  database.run(
    `UPDATE entries SET changes = (
       SELECT iif(count(*) = 0, '{}', json_object('files', sum(files), 'added', sum(added), 'removed', sum(removed),
         'undone', json(iif(sum(files) > 0 AND sum(files) = sum(undone_files), 'true', 'false'))))
       FROM turn_changes WHERE entry_id = ?1
     ) WHERE id = ?1`,
    entryId,
  );
}

export function readChangeCounts(database: Database, entryId: number): ChangeCounts | null {
  const json = database.get<{ changes: string | null }>('SELECT changes FROM entries WHERE id = ?', entryId)?.changes;
  return parseChangeCounts(json ?? null);
}

export function parseChangeCounts(json: string | null): ChangeCounts | null {
  return json === null ? null : { files: 0, added: 0, removed: 0, undone: false, ...(JSON.parse(json) as object) };
}

/** Oldest first. */
export function listTurnChanges(database: Database, agentId: number, scope: ChangeScope): TurnChangeRow[] {
  switch (scope.kind) {
    case 'turn':
      return select(database, agentId, 'entry_id = ?', scope.entryId ?? lastChangingEntry(database, agentId));
    case 'unreviewed':
      return select(database, agentId, IS_UNREVIEWED);
    case 'since':
      return select(database, agentId, 'coalesce(ended_at, started_at) >= ?', scope.at);
  }
}

export function listTurnChangesFrom(database: Database, agentId: number, firstId: number): TurnChangeRow[] {
  return select(database, agentId, 'turn_changes.id >= ?', firstId);
}

export function setUndonePaths(database: Database, id: number, paths: string[]): void {
  const sql = 'UPDATE turn_changes SET undone_paths = ?, undone_files = ? WHERE id = ?';
  database.run(sql, JSON.stringify(paths), paths.length, id);
}

export function countUnreviewedTurns(database: Database, agentId: number): number {
  const sql = `SELECT count(DISTINCT entry_id) FROM turn_changes WHERE agent_id = ? AND ${IS_UNREVIEWED}`;
  return database.number(sql, agentId);
}

export function markReviewed(database: Database, agentId: number, throughEntryId: number): void {
  const sql = 'UPDATE turn_changes SET is_reviewed = 1 WHERE agent_id = ? AND entry_id <= ? AND is_reviewed = 0';
  database.run(sql, agentId, throughEntryId);
}

/** All that an undo, a redo or a diff can still need. */
export function listKeptTrees(database: Database, agentId: number): string[] {
  return database
    .all<{ old: string; new: string }>(
      `SELECT old_tree AS old, new_tree AS new FROM turn_changes WHERE agent_id = ?1
       UNION ALL SELECT old_tree, new_tree FROM undos WHERE agent_id = ?1`,
      agentId,
    )
    .flatMap((row) => [row.old, row.new]);
}

export function oldestTurnChange(database: Database, agentId: number): number {
  return database.number(`SELECT min(id) FROM turn_changes WHERE agent_id = ? AND ${IS_UNPINNED}`, agentId);
}

/** The latest always stays, and those of pinned ticks. False when no other is left. */
export function deleteOlderHalf(database: Database, agentId: number): boolean {
  const unpinned = `FROM turn_changes WHERE agent_id = ?1 AND ${IS_UNPINNED}`;
  const sql = `DELETE FROM turn_changes WHERE id IN (
    SELECT id ${unpinned} ORDER BY id LIMIT (SELECT count(*) / 2 ${unpinned}))`;
  return database.run(sql, agentId).changes > 0;
}

export function lastChangingEntry(database: Database, agentId: number): number | null {
  const sql = 'SELECT entry_id FROM turn_changes WHERE agent_id = ? AND files > 0 ORDER BY id DESC LIMIT 1';
  return database.number(sql, agentId) || null;
}

function select(database: Database, agentId: number, condition: string, ...values: SQLInputValue[]): TurnChangeRow[] {
  return database.all(
    `SELECT turn_changes.id, entry_id AS entryId, kind, number, started_at AS startedAt, undone_paths AS undonePaths, body
     FROM turn_changes CROSS JOIN entries ON entries.id = entry_id
     WHERE turn_changes.agent_id = ? AND ${condition} ORDER BY turn_changes.id`,
    agentId,
    ...values,
  );
}
