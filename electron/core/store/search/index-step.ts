import { AFTER_ALL, type Database } from '../database.ts';
import { EVERY_ROW } from './grams.ts';
import { keysInAll } from './keys-in-all.ts';
import { mendingIndex } from './mend.ts';
import { beginDueMerge, mergeStep } from './merge-step.ts';
import { Postings } from './postings.ts';
import {
  ALL_BUCKETS,
  deleteSegment,
  eachPosting,
  insertSegment,
  type Segment,
  SEGMENT_CHARACTERS,
  SELECT_SEGMENTS,
  writePostings,
} from './segments.ts';
import { indexedTo, type Line, readLine, type Row, type Source, SOURCES } from './sources.ts';

/** About a segment of usual rows. It takes some milliseconds, for which no agent's output is read. */
const ROWS_PER_STEP = 1500;
const SELECT_STALE = `${SELECT_SEGMENTS} WHERE deleted > 0`;

/** Tidies a little, or else adds the oldest rows that the index lacks. False when there was nothing to do. */
export function indexStep(database: Database): boolean {
  if (compactStep(database)) return true;
  return SOURCES.map((source) => mendingIndex(database, () => indexSome(database, source))).includes(true);
}

/**
 * A little of merging small segments, or of replacing one that has lost this share of its rows. Each is finished before
 * the next begins. False when there was nothing to do.
 */
export function compactStep(database: Database, deletedShare = 0): boolean {
  return mendingIndex(
    database,
    () =>
      mergeStep(database) ||
      replaceSome(database, database.get(`${SELECT_STALE} AND first_key > base_key`)) ||
      beginDueMerge(database) ||
      replaceSome(database, database.get(`${SELECT_STALE} AND deleted >= ? * rows`, deletedShare)),
  );
}

function indexSome(database: Database, source: Source): boolean {
  const keys = unindexedKeys(database, source);
  if (keys.length === 0) return false;
  database.transaction(() => {
    const last = addRows(database, source, keys);
    database.run('UPDATE search_progress SET indexed_to = ? WHERE source = ?', last, source.name);
  });
  return true;
}

/** Indexes its first rows afresh, so that no word of a deleted one is left. It answers for the others meanwhile. */
function replaceSome(database: Database, stale: Segment | undefined): boolean {
  const source = SOURCES.find(({ name }) => name === stale?.source);
  if (stale === undefined || source === undefined) return false;
  database.transaction(() => {
    const { keys } = keysInAll(database, stale, [EVERY_ROW]);
    const last = addRows(database, source, keys.slice(0, ROWS_PER_STEP));
    const next = keys.find((key) => key > last);
    if (next === undefined) {
      deleteSegment(database, stale);
      return;
    }
    // No row before it may be later than this time, by which a search orders its sources.
    const before = `SELECT ${source.key} FROM ${source.name} WHERE ${source.key} < ? ORDER BY ${source.key} DESC LIMIT 1`;
    const at = database.get<Row>(source.selectRow, database.number(before, next))?.at ?? stale.firstAt;
    database.run('UPDATE search_segments SET first_key = ?, first_at = ? WHERE id = ?', next, at, stale.id);
  });
  return true;
}

/** As many of these rows as one segment has room for. Gives the last one's key. */
function addRows(database: Database, source: Source, keys: number[]): number {
  const open = openSegment(database, source, keys[0] ?? 0);
  const lines = [];
  let room = SEGMENT_CHARACTERS - (open?.characters ?? 0);
  let last = 0;
  for (const key of keys) {
    if (room <= 0) break;
    last = key;
    const line = readLine(database, source, key);
    if (line === null) continue;
    room -= line.text.length;
    lines.push(line);
  }
  addLines(database, source, open, lines);
  return last;
}

function addLines(database: Database, source: Source, open: Segment | undefined, lines: Line[]): void {
  const [first, last] = [lines[0], lines.at(-1)];
  if (first === undefined || last === undefined) return;
  const { firstKey, firstAt, characters, rows } = open ?? {
    firstKey: first.key,
    firstAt: first.at,
    characters: 0,
    rows: 0,
  };
  const postings = new Postings();
  if (open) {
    eachPosting(database, open, ALL_BUCKETS, (bucket, row) => postings.add(bucket, row));
    deleteSegment(database, open);
  }
  for (const line of lines) postings.addLine(line, firstKey);
  const id = insertSegment(database, {
    source: source.name,
    firstKey,
    lastKey: last.key,
    firstAt,
    characters: lines.reduce((sum, { text }) => sum + text.length, characters),
    rows: rows + lines.length,
    isMerged: 0,
  });
  writePostings(database, id, ALL_BUCKETS, postings);
}

function unindexedKeys(database: Database, source: Source): number[] {
  const { name, key, selectUnsettled } = source;
  const unsettled = selectUnsettled === null ? 0 : database.number(selectUnsettled);
  const sql = `SELECT ${key} AS key FROM ${name} WHERE ${key} > ? AND ${key} < ? ORDER BY ${key} LIMIT ?`;
  return database
    .all<{ key: number }>(sql, indexedTo(database, source), unsettled || AFTER_ALL, ROWS_PER_STEP)
    .map((row) => row.key);
}

/** The segment before this key, if it can take more. One with deleted rows cannot: it would lose their count here. */
function openSegment(database: Database, { name }: Source, key: number): Segment | undefined {
  const sql = `${SELECT_SEGMENTS} WHERE source = ? AND last_key < ? ORDER BY last_key DESC LIMIT 1`;
  const segment = database.get<Segment>(sql, name, key);
  return segment?.deleted === 0 && !segment.isMerged && segment.characters < SEGMENT_CHARACTERS ? segment : undefined;
}
