import type { Entry } from '../../../shared/ledger.ts';
import type { Database } from './database.ts';
import { selectEntries } from './entries.ts';

/** What a tick began with. `told` and `files` are JSON, and null where they are not known. */
export interface TickInputsRow {
  isPinned: number;
  told: string | null;
  tree: string | null;
  files: string | null;
}

const REACHED_MODEL = `agent_id = ? AND kind = 'tick' AND quiet = 0 AND ended_at IS NOT NULL
  AND prompt_version IS NOT NULL`;

export function saveTold(database: Database, entryId: number, told: string): void {
  const sql = `INSERT INTO tick_inputs (entry_id, agent_id, told) SELECT id, agent_id, ? FROM entries WHERE id = ?
    ON CONFLICT DO UPDATE SET told = excluded.told`;
  database.run(sql, told, entryId);
}

/** Only for a tick, and only once: its snapshots may be paused and begun again. */
export function saveStartingFiles(database: Database, entryId: number, tree: string, files: string): void {
  const sql = 'UPDATE tick_inputs SET tree = ?, files = ? WHERE entry_id = ? AND files IS NULL';
  database.run(sql, tree, files, entryId);
}

export function readTickInputs(database: Database, entryId: number): TickInputsRow {
  const sql = 'SELECT is_pinned AS isPinned, told, tree, files FROM tick_inputs WHERE entry_id = ?';
  return database.get<TickInputsRow>(sql, entryId) ?? { isPinned: 0, told: null, tree: null, files: null };
}

export function setPinned(database: Database, entryId: number, isPinned: boolean): void {
  const sql = `INSERT INTO tick_inputs (entry_id, agent_id, is_pinned) SELECT id, agent_id, ? FROM entries WHERE id = ?
    ON CONFLICT DO UPDATE SET is_pinned = excluded.is_pinned`;
  database.run(sql, Number(isPinned), entryId);
}

/** Oldest first. */
export function listPinnedIds(database: Database, agentId: number): number[] {
  const sql = 'SELECT entry_id AS id FROM tick_inputs WHERE agent_id = ? AND is_pinned = 1 ORDER BY entry_id';
  return database.all<{ id: number }>(sql, agentId).map(({ id }) => id);
}

export function findSentTick(database: Database, agentId: number, entryId: number): Entry | undefined {
  return selectEntries(database, `WHERE ${REACHED_MODEL} AND id = ?`, agentId, entryId)[0];
}

/** Those that the model answered, oldest first. */
export function listLastAnsweredTicks(database: Database, agentId: number, limit: number): Entry[] {
  const clause = `WHERE ${REACHED_MODEL} AND output_tokens > 0 ORDER BY id DESC LIMIT ?`;
  return selectEntries(database, clause, agentId, limit).reverse();
}

export function listStartingTrees(database: Database, agentId: number): string[] {
  const sql = 'SELECT DISTINCT tree FROM tick_inputs WHERE agent_id = ? AND tree IS NOT NULL';
  return database.all<{ tree: string }>(sql, agentId).map(({ tree }) => tree);
}

/** Those of pinned ticks stay, and the latest. False when no other is left. */
export function forgetOlderStartingTrees(database: Database, agentId: number): boolean {
  const kept = 'FROM tick_inputs WHERE agent_id = ?1 AND tree IS NOT NULL AND is_pinned = 0';
  const sql = `UPDATE tick_inputs SET tree = NULL WHERE entry_id IN (
    SELECT entry_id ${kept} ORDER BY entry_id LIMIT (SELECT count(*) / 2 ${kept}))`;
  return database.run(sql, agentId).changes > 0;
}
