import type { SQLInputValue } from 'node:sqlite';
import type { StripBar } from '../../../shared/api/timeline.ts';
import type { TickCheck } from '../../../shared/checks.ts';
import { type Entry, isQuiet, QUIET_REASONS } from '../../../shared/ledger.ts';
import type { Database } from './database.ts';
import { nestTokens, SELECT_SPEND, SPEND_COLUMNS, type SpendRow, spendValues } from './spend-columns.ts';
import { parseChangeCounts } from './turn-changes.ts';

/** Inserts the entry, or stores its newer state. */
export function saveEntry(database: Database, entry: Entry): void {
  const quiet = isQuiet(entry.reasonCode);
  database.run(
    `INSERT INTO entries (id, agent_id, kind, number, trigger, count, due_at, started_at, prompt_version,
       quiet, outcome, reason_code, reason, summary, ended_at, session_id, check_result, ${SPEND_COLUMNS})
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET (outcome, reason_code, reason, summary, ended_at, session_id, check_result, ${SPEND_COLUMNS})
       = (?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22)`,
    entry.id,
    entry.agentId,
    entry.kind,
    entry.number,
    entry.trigger,
    entry.count,
    entry.dueAt,
    entry.startedAt,
    entry.promptVersion,
    Number(quiet),
    entry.outcome,
    entry.reasonCode,
    // There are over a thousand quiet ticks a day, and their code says it all.
    quiet ? null : entry.reason,
    entry.summary,
    entry.endedAt,
    entry.sessionId,
    entry.check && JSON.stringify(entry.check),
    ...spendValues(entry),
  );
}

/** `clause` is SQL of ours, from `WHERE` on. */
export function selectEntries(database: Database, clause: string, ...values: SQLInputValue[]): Entry[] {
  return database
    .all<SpendRow<Omit<Entry, 'changes' | 'check'> & Record<'changes' | 'check', string | null>>>(
      `SELECT id, agent_id AS agentId, kind, number, trigger, outcome, reason_code AS reasonCode, reason, summary,
         count, due_at AS dueAt, started_at AS startedAt, ended_at AS endedAt, session_id AS sessionId,
         prompt_version AS promptVersion, changes, check_result AS "check", ${SELECT_SPEND}
       FROM entries ${clause}`,
      ...values,
    )
    .map((row) => ({ ...row, changes: parseChangeCounts(row.changes) }))
    .map(withCheck)
    .map((row) => nestTokens(isQuiet(row.reasonCode) ? { ...row, reason: QUIET_REASONS[row.reasonCode] } : row));
}

export function listEndedTicks(
  database: Database,
  query: { agentId: number; afterId: number; limit: number },
): Entry[] {
  return selectEntries(
    database,
    "WHERE agent_id = ? AND kind = 'tick' AND id > ? AND ended_at IS NOT NULL ORDER BY id LIMIT ?",
    query.agentId,
    query.afterId,
    query.limit,
  );
}

export function listRunningEntries(database: Database): Entry[] {
  return selectEntries(database, 'INDEXED BY entries_running WHERE ended_at IS NULL');
}

export function listStripBars(database: Database, agentId: number, limit: number): StripBar[] {
  return database
    .all<Omit<StripBar, 'check'> & { check: string | null }>(
      `SELECT id AS entryId, number, outcome, reason_code AS reasonCode, started_at AS at, cost_usd AS costUsd,
         check_result AS "check"
       FROM entries WHERE agent_id = ? AND kind = 'tick' ORDER BY id DESC LIMIT ?`,
      agentId,
      limit,
    )
    .map(withCheck)
    .reverse();
}

function withCheck<Row extends { check: string | null }>(row: Row): Omit<Row, 'check'> & Pick<Entry, 'check'> {
  return { ...row, check: row.check === null ? null : (JSON.parse(row.check) as TickCheck) };
}

/** When its ticks that reached the model began, oldest first. Only those have a prompt version. */
export function listModelTickStarts(database: Database, agentId: number, since: number): number[] {
  const before = database.number(
    'SELECT id FROM entries WHERE agent_id = ? AND quiet = 0 AND started_at <= ? ORDER BY id DESC LIMIT 1',
    agentId,
    since,
  );
  return database
    .all<{ at: number }>(
      `SELECT started_at AS at FROM entries
       WHERE agent_id = ? AND quiet = 0 AND id > ? AND prompt_version IS NOT NULL ORDER BY id`,
      agentId,
      before,
    )
    .map(({ at }) => at);
}

export function lastTickNumber(database: Database, agentId: number): number {
  return database.number(
    "SELECT number FROM entries WHERE agent_id = ? AND kind = 'tick' ORDER BY id DESC LIMIT 1",
    agentId,
  );
}

/** The highest id ever used, deleted rows included. */
export function lastId(database: Database, table: 'entries' | 'events'): number {
  return database.number('SELECT seq FROM sqlite_sequence WHERE name = ?', table);
}
