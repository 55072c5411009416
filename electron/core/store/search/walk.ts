import type { Database } from '../database.ts';
import { bucketsSought } from './grams.ts';
import { keysInAll } from './keys-in-all.ts';
import { IS_WHOLE, type Segment, SELECT_SEGMENTS } from './segments.ts';
import { indexedTo, type Row, type Source } from './sources.ts';

export interface Sought {
  /** Plain and folded. The longest is first, as the likeliest to rule a text out. */
  terms: string[];
  agentId: number | undefined;
}

/** Every row from `key` on has now been dealt with, once `row` has. */
export interface Step {
  key: number;
  at: number;
  /** A row that may be a hit. Null where a segment has no more of them. */
  row: Row | null;
  /** The work that this step stands for, in reads of a short row. */
  cost: number;
}

const KEYS_PER_READ = 50;
/** Reading this much more of a row takes as long as reading a short row. */
const ROW_CHARACTERS_PER_COST = 1024;

/** Newest first: every row that the index has yet to take in, and then those that have all of the terms' grams. */
export function* walk(database: Database, source: Source, sought: Sought, before: number): Generator<Step, undefined> {
  const { name, key } = source;
  const scan = `SELECT ${key} AS key FROM ${name} WHERE ${key} > ? AND ${key} < ? ORDER BY ${key} DESC LIMIT ?`;
  const scanTo = indexedTo(database, source);
  for (let below: number | undefined = before; below !== undefined;) {
    const keys: { key: number }[] = database.all(scan, scanTo, below, KEYS_PER_READ);
    yield* rowsOf(
      database,
      source,
      keys.map((row) => row.key),
      0,
    );
    below = keys[KEYS_PER_READ - 1]?.key;
  }

  const buckets = bucketsSought(sought.terms, sought.agentId);
  for (const segment of segmentsBefore(database, source, before)) {
    const { keys, reads } = keysInAll(database, segment, buckets);
    const unpaid = yield* rowsOf(database, source, keys.filter((each) => each < before).reverse(), reads);
    yield { key: segment.firstKey, at: segment.firstAt, row: null, cost: unpaid };
  }
}

/** Work that brought no step, such as looking for a deleted row, is added to the next one's cost, or else returned. */
function* rowsOf(database: Database, source: Source, keys: number[], costSoFar: number): Generator<Step, number> {
  let cost = costSoFar;
  for (const key of keys) {
    const row = database.get<Row>(source.selectRow, key);
    cost += 1;
    if (row === undefined) continue;
    yield { key, at: row.at, row, cost: cost + (row.content?.length ?? 0) / ROW_CHARACTERS_PER_COST };
    cost = 0;
  }
  return cost;
}

function* segmentsBefore(database: Database, { name }: Source, before: number): Generator<Segment, undefined> {
  const select = `${SELECT_SEGMENTS} WHERE source = ? AND ${IS_WHOLE}`;
  // A page may have ended in the middle of one.
  const begun = database.get<Segment>(`${select} AND last_key >= ? ORDER BY last_key LIMIT 1`, name, before);
  if (begun !== undefined && begun.firstKey < before) yield begun;
  const older = `${select} AND last_key < ? ORDER BY last_key DESC LIMIT ?`;
  for (let below: number | undefined = before; below !== undefined;) {
    const segments: Segment[] = database.all(older, name, below, KEYS_PER_READ);
    yield* segments;
    below = segments[KEYS_PER_READ - 1]?.lastKey;
  }
}
