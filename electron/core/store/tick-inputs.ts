import type { Entry } from '../../../shared/ledger.ts';
import type { Database } from './database.ts';
import { selectEntries } from './entries.ts';

/** `uuid` is its prompt's. */
export interface Told {
  uuid: string;
  isOpening: boolean;
  events: object[];
}

/** What a tick began with, and null for what is not known. `files` is JSON. */
export interface TickInputs {
  isPinned: boolean;
  told: Told | null;
  tree: string | null;
  files: string | null;
}

type Row = Record<'isPinned' | 'isOpening', number> & Record<'hex' | 'events' | 'tree' | 'files', string | null>;

const REACHED_MODEL = `agent_id = ? AND kind = 'tick' AND quiet = 0 AND ended_at IS NOT NULL
  AND prompt_version IS NOT NULL`;

export function saveTold(database: Database, entryId: number, { uuid, isOpening, events }: Told): void {
  const sql = `INSERT INTO tick_inputs (entry_id, agent_id, prompt_uuid, is_opening, long_events)
    SELECT id, agent_id, unhex(?, '-'), ?, nullif(?, '[]') FROM entries WHERE id = ?`;
  database.run(sql, uuid, Number(isOpening), JSON.stringify(events), entryId);
}

/** Only for a tick, and only once: its snapshots may be paused and begun again. Equal starts in a row are one. */
export function saveStartingFiles(database: Database, entryId: number, tree: string, files: string): void {
  const agentId = database.number('SELECT agent_id FROM tick_inputs WHERE entry_id = ? AND start_id IS NULL', entryId);
  if (agentId === 0) return;
  const latest = 'SELECT max(id) FROM tick_starts WHERE agent_id = ?';
  const same = `SELECT id FROM tick_starts WHERE id = (${latest}) AND tree = ? AND files = ?`;
  const startId = database.number(same, agentId, tree, files) || entryId;
  database.run(
    'INSERT INTO tick_starts VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET last_entry_id = excluded.last_entry_id',
    ...[startId, entryId, agentId, tree, files],
  );
  database.run('UPDATE tick_inputs SET start_id = ? WHERE entry_id = ?', startId, entryId);
}

export function readTickInputs(database: Database, entryId: number): TickInputs {
  const row = database.get<Row>(
    `SELECT is_pinned AS isPinned, lower(hex(prompt_uuid)) AS hex, is_opening AS isOpening, long_events AS events,
       tree, files
     FROM tick_inputs LEFT JOIN tick_starts ON id = start_id WHERE entry_id = ?`,
    entryId,
  );
  const { isPinned, hex, isOpening, events, tree = null, files = null } = row ?? {};
  const uuid = hex?.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  const told = uuid ? { uuid, isOpening: isOpening === 1, events: JSON.parse(events ?? '[]') as object[] } : null;
  return { isPinned: isPinned === 1, told, tree, files };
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
  const sql = 'SELECT DISTINCT tree FROM tick_starts WHERE agent_id = ? AND tree IS NOT NULL';
  return database.all<{ tree: string }>(sql, agentId).map(({ tree }) => tree);
}

/** Those of pinned ticks stay, and the latest. False when no other is left. */
export function forgetOlderStartingTrees(database: Database, agentId: number): boolean {
  const kept = `FROM tick_starts WHERE agent_id = ?1 AND tree IS NOT NULL AND id NOT IN (
    SELECT start_id FROM tick_inputs WHERE agent_id = ?1 AND is_pinned = 1 AND start_id IS NOT NULL)`;
  const sql = `UPDATE tick_starts SET tree = NULL WHERE id IN (
    SELECT id ${kept} ORDER BY id LIMIT (SELECT count(*) / 2 ${kept}))`;
  return database.run(sql, agentId).changes > 0;
}
