import type { Database } from '../database.ts';
import { type Block, filterOf, linesWith, SELECT_BLOCKS } from './blocks.ts';
import { gramsOf, mayHoldAll } from './gram-filter.ts';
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
  /** A row that may be a hit. Null where a block has no more of them. */
  row: Row | null;
  /** The work that this step stands for, in reads of a short row. */
  cost: number;
}

const KEYS_PER_READ = 50;
/** Reading this much more of a row, or of a block's text, takes as long as reading a short row. */
const ROW_CHARACTERS_PER_COST = 1024;
const BLOCK_CHARACTERS_PER_COST = 4096;

/** Newest first: every row that the index has yet to take in, and then those in which it finds the terms. */
export function* walk(database: Database, source: Source, sought: Sought, before: number): Generator<Step, undefined> {
  const { name, key } = source;
  const scan = `SELECT ${key} AS key FROM ${name} WHERE ${key} > ? AND ${key} < ? ORDER BY ${key} DESC LIMIT ?`;
  const scanTo = indexedTo(database, source);
  for (let below: number | undefined = before; below !== undefined;) {
    const keys: { key: number }[] = database.all(scan, scanTo, below, KEYS_PER_READ);
    yield* rowsOf(database, source, keys);
    below = keys[KEYS_PER_READ - 1]?.key;
  }

  const grams = sought.terms.flatMap((term) => gramsOf(term, sought.agentId));
  for (const block of blocksBefore(database, source, before)) {
    let cost = 1;
    if (mayHoldAll(filterOf(database, block), grams)) {
      cost += block.characters / BLOCK_CHARACTERS_PER_COST;
      const lines = linesWith(database, block, sought.terms).filter(
        (line) => line.key < before && (sought.agentId ?? line.agentId) === line.agentId,
      );
      yield* rowsOf(database, source, lines.reverse());
    }
    yield { key: block.firstKey, at: block.firstAt, row: null, cost };
  }
}

function* rowsOf(database: Database, source: Source, keys: { key: number }[]): Generator<Step, undefined> {
  for (const { key } of keys) {
    const row = database.get<Row>(source.selectRow, key);
    if (row) yield { key, at: row.at, row, cost: 1 + (row.content?.length ?? 0) / ROW_CHARACTERS_PER_COST };
  }
}

function* blocksBefore(database: Database, { name }: Source, before: number): Generator<Block, undefined> {
  const select = `${SELECT_BLOCKS} WHERE source = ?`;
  // A page may have ended in the middle of one.
  const begun = database.get<Block>(`${select} AND last_key >= ? ORDER BY last_key LIMIT 1`, name, before);
  if (begun !== undefined && begun.firstKey < before) yield begun;
  const older = `${select} AND last_key < ? ORDER BY last_key DESC LIMIT ?`;
  for (let below: number | undefined = before; below !== undefined;) {
    const blocks: Block[] = database.all(older, name, below, KEYS_PER_READ);
    yield* blocks;
    below = blocks[KEYS_PER_READ - 1]?.lastKey;
  }
}
