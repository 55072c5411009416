import type { Database } from '../database.ts';
import { fold } from './passage.ts';
import { agentTrigram, indexedTo, passageOf, type Row, type Source, SOURCES } from './sources.ts';

/** Either takes some milliseconds, for which no agent's output is read. */
const ROWS_PER_STEP = 250;
const CHARACTERS_PER_STEP = 64 * 1024;
const MERGED_PAGES_PER_STEP = 64;

/** Adds a few of the oldest rows that the index lacks. False when there were none. */
export function indexStep(database: Database): boolean {
  return SOURCES.map((source) => indexSome(database, source)).includes(true);
}

/** Deleted rows take up room in the index until their part of it is rewritten. False when none is due. */
export function compactStep(database: Database): boolean {
  return SOURCES.some(({ name }) => {
    const before = database.number('SELECT total_changes()');
    database.run(
      `INSERT INTO ${name}_search (${name}_search, rank) VALUES ('merge', ${String(MERGED_PAGES_PER_STEP)})`,
    );
    // The command itself counts as one change.
    return database.number('SELECT total_changes()') - before > 1;
  });
}

function indexSome(database: Database, source: Source): boolean {
  const { name, key, selectUnsettled } = source;
  const unsettled = selectUnsettled === null ? 0 : database.number(selectUnsettled);
  const keys = database.all<{ key: number }>(
    `SELECT ${key} AS key FROM ${name} WHERE ${key} > ? AND ${key} < ? ORDER BY ${key} LIMIT ?`,
    ...[indexedTo(database, source), unsettled || Number.MAX_SAFE_INTEGER, ROWS_PER_STEP],
  );
  if (keys.length === 0) return false;

  database.transaction(() => {
    let room = CHARACTERS_PER_STEP;
    let last = 0;
    for (const each of keys) {
      if (room <= 0) break;
      last = each.key;
      const row = database.get<Row>(source.selectRow, last);
      const text = row && passageOf(source, row)?.text;
      if (!text) continue;
      room -= text.length;
      database.run(
        `INSERT INTO ${name}_search (rowid, text) VALUES (?, ?)`,
        BigInt(last),
        fold(text) + agentTrigram(row.agentId),
      );
    }
    database.run('UPDATE search_progress SET indexed_to = ? WHERE source = ?', last, name);
  });
  return true;
}
