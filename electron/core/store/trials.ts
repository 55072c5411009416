import type { ChangeSet, FileVersions } from '../../../shared/api/changes.ts';
import type { CellAddress, Trial, TrialCell, TrialRow, TrialSummary } from '../../../shared/api/trials.ts';
import type { EventBody, TimelineEvent } from '../../../shared/events.ts';
import { IDS_PER_MACHINE } from '../../../shared/machines.ts';
import type { Database } from './database.ts';

const KEPT_TRIALS = 20;

const NO_CHANGES: ChangeSet = { turns: [], files: [], notCovered: [], commits: [] };

type Head = Omit<TrialSummary, 'id' | 'agentId' | 'startedAt' | 'endedAt' | 'stopReason' | 'costUsd'>;
type SummaryRow = Omit<TrialSummary, keyof Head> & { head: string };

const SELECT_SUMMARY = `SELECT id, agent_id AS agentId, started_at AS startedAt, ended_at AS endedAt,
  stop_reason AS stopReason, head,
  (SELECT total(cell ->> 'costUsd') FROM trial_cells WHERE trial_id = trials.id AND name != 'record') AS costUsd
  FROM trials`;
const OF_CELL = 'trial_id = ? AND tick_id = ? AND name = ?';

/** Above that of any tick, and still an id that a link to another machine carries. */
export function entryIdOf(cellId: number): number {
  return IDS_PER_MACHINE / 2 + cellId;
}

export function insertTrial(database: Database, agentId: number, head: Head, rows: TrialRow[]): number {
  const sql = 'INSERT INTO trials (agent_id, started_at, head) VALUES (?, ?, ?)';
  const trialId = database.run(sql, agentId, Date.now(), JSON.stringify(head)).rowId;
  for (const { cells, ...row } of rows) {
    for (const cell of cells) {
      database.run(
        'INSERT INTO trial_cells (trial_id, tick_id, name, row, cell) VALUES (?, ?, ?, ?, ?)',
        ...[trialId, row.tick.id, cell.column, JSON.stringify(row), JSON.stringify(cell)],
      );
    }
  }
  database.run(
    'DELETE FROM trials WHERE id IN (SELECT id FROM trials WHERE agent_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)',
    agentId,
    KEPT_TRIALS,
  );
  return trialId;
}

export function endTrial(database: Database, trialId: number, stopReason: string | null): void {
  database.run('UPDATE trials SET ended_at = ?, stop_reason = ? WHERE id = ?', Date.now(), stopReason, trialId);
}

/** The latest first. */
export function listTrials(database: Database, agentId: number): TrialSummary[] {
  return database.all<SummaryRow>(`${SELECT_SUMMARY} WHERE agent_id = ? ORDER BY id DESC`, agentId).map(summaryOf);
}

export function ranTrialBetween(database: Database, agentId: number, from: number, to: number): boolean {
  const sql = 'SELECT count(*) FROM trials WHERE agent_id = ?1 AND coalesce(ended_at, ?2) >= ?2 AND started_at < ?3';
  return database.number(sql, agentId, from, to) > 0;
}

/** For each MCP tool, the conversation in which the agent last called it. The latest first. */
export function listSessionsWithMcpCalls(database: Database, agentId: number, limit: number): string[] {
  const sql = `SELECT session_id AS id FROM entries WHERE session_id NOT NULL AND id IN (
    SELECT max(entry_id) FROM entry_tools WHERE agent_id = ? AND tool GLOB 'mcp__*' GROUP BY tool)
    GROUP BY session_id ORDER BY max(entries.id) DESC LIMIT ?`;
  return database.all<{ id: string }>(sql, agentId, limit).map(({ id }) => id);
}

export function readTrial(database: Database, agentId: number, trialId: number): Trial | null {
  const summary = database.get<SummaryRow>(`${SELECT_SUMMARY} WHERE agent_id = ? AND id = ?`, agentId, trialId);
  if (summary === undefined) return null;
  const sql = 'SELECT row, cell FROM trial_cells WHERE trial_id = ? ORDER BY id';
  const byRow = Map.groupBy(database.all<{ row: string; cell: string }>(sql, trialId), ({ row }) => row);
  const rows = [...byRow].map(([row, cells]) => ({
    ...(JSON.parse(row) as Omit<TrialRow, 'cells'>),
    cells: cells.map(({ cell }) => JSON.parse(cell) as TrialCell),
  }));
  return { ...summaryOf(summary), rows };
}

/** 0 where there is none. */
export function findCellId(database: Database, { trialId, tickId, column }: CellAddress): number {
  return database.number(`SELECT id FROM trial_cells WHERE ${OF_CELL}`, trialId, tickId, column);
}

export function saveCell(database: Database, cellId: number, cell: TrialCell): void {
  database.run('UPDATE trial_cells SET cell = ? WHERE id = ?', JSON.stringify(cell), cellId);
}

export function insertCellEvent(database: Database, cellId: number, at: number, event: EventBody): void {
  database.run('INSERT INTO trial_events (cell_id, at, body) VALUES (?, ?, ?)', cellId, at, JSON.stringify(event));
}

export function listCellEvents(database: Database, cellId: number): TimelineEvent[] {
  const sql = 'SELECT seq, at, body FROM trial_events WHERE cell_id = ? ORDER BY seq';
  return database
    .all<{ seq: number; at: number; body: string }>(sql, cellId)
    .map(({ seq, at, body }) => ({ ...(JSON.parse(body) as EventBody), seq, at, entryId: entryIdOf(cellId) }));
}

export function saveCellChanges(
  database: Database,
  cellId: number,
  changes: ChangeSet,
  versions: Map<string, FileVersions>,
): void {
  database.run('UPDATE trial_cells SET changes = ? WHERE id = ?', JSON.stringify(changes), cellId);
  for (const [path, each] of versions)
    database.run('INSERT OR REPLACE INTO trial_files VALUES (?, ?, ?)', cellId, path, JSON.stringify(each));
}

export function readCellChanges(database: Database, cellId: number): ChangeSet {
  const row = database.get<{ changes: string | null }>('SELECT changes FROM trial_cells WHERE id = ?', cellId);
  return row?.changes ? (JSON.parse(row.changes) as ChangeSet) : NO_CHANGES;
}

export function readCellFile(database: Database, cellId: number, path: string): FileVersions | null {
  const sql = 'SELECT versions FROM trial_files WHERE cell_id = ? AND path = ?';
  const row = database.get<{ versions: string }>(sql, cellId, path);
  return row ? (JSON.parse(row.versions) as FileVersions) : null;
}

function summaryOf({ head, ...row }: SummaryRow): TrialSummary {
  return { ...row, ...(JSON.parse(head) as Head) };
}
