import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Database } from '../database.ts';
import { buildFilter, type Filter } from './gram-filter.ts';
import type { Line, Source } from './sources.ts';

/** The index keeps a source's words in blocks, each with a filter that tells what it cannot hold. */
export interface Block {
  id: number;
  source: Source['name'];
  firstKey: number;
  lastKey: number;
  firstAt: number;
  characters: number;
  parts: number;
  isStale: 0 | 1;
}

/** SQLite does not notice damage inside a blob. Decoding it does. */
export class DamagedBlock extends Error {
  readonly block: Block;

  constructor(block: Block, cause?: unknown) {
    super('A block of the search index is damaged.', { cause });
    this.block = block;
  }
}

/** Larger blocks take less room and fewer reads of filters. Smaller ones are ruled out more often. */
export const BLOCK_CHARACTERS = 128 * 1024;
/** Half the time of the default level, for a tenth more room. */
const DEFLATE_LEVEL = 3;
/** Most blocks are ruled out by a few words of their filters, and a word as text costs a third of a whole part. */
const SINGLE_READS = 12;

export const SELECT_BLOCKS = `SELECT id, source, first_key AS firstKey, last_key AS lastKey, first_at AS firstAt,
  characters, parts, is_stale AS isStale FROM search_blocks`;
const SELECT_TEXT = 'SELECT deflated AS value FROM search_texts WHERE block_id = ?';
const OF_PART = 'FROM search_filters WHERE block_id = ? AND part = ?';
const SELECT_PART = `SELECT bits AS value ${OF_PART}`;
const SELECT_WORD = `SELECT hex(substr(bits, 1 + 4 * ?, 4)) AS value ${OF_PART}`;

/** Its text is a line of JSON that gives each row's agent and its key's distance from the last, and then the rows. */
export function insertBlock(database: Database, start: Pick<Block, 'source' | 'firstAt'>, lines: Line[]): void {
  const [first, last] = [lines[0], lines.at(-1)];
  if (first === undefined || last === undefined) return;
  const parts = buildFilter(lines, last.key);
  const { rowId } = database.run(
    'INSERT INTO search_blocks (source, first_at, first_key, last_key, characters, parts) VALUES (?, ?, ?, ?, ?, ?)',
    start.source,
    start.firstAt,
    first.key,
    last.key,
    lines.reduce((sum, { text }) => sum + text.length, 0),
    parts.length,
  );
  const places = lines.map(({ key, agentId }, index) => [key - (lines[index - 1] ?? first).key, agentId]);
  const text = [JSON.stringify(places), ...lines.map((line) => line.text)].join('\n');
  database.run('INSERT INTO search_texts VALUES (?, ?)', rowId, deflateRawSync(text, { level: DEFLATE_LEVEL }));
  parts.forEach((words, part) => database.run('INSERT INTO search_filters VALUES (?, ?, ?)', rowId, part, words));
}

/** Deletes the block, and gives the lines that it had. */
export function takeBlock(database: Database, block: Block): Line[] {
  const lines = linesOf(block, readText(database, block));
  deleteBlock(database, block);
  return lines;
}

export function deleteBlock(database: Database, { id }: Block): void {
  database.run('DELETE FROM search_blocks WHERE id = ?', id);
}

export function linesWith(database: Database, block: Block, terms: string[]): Line[] {
  const text = readText(database, block);
  const firstRow = text.indexOf('\n');
  if (!terms.every((term) => text.includes(term, firstRow))) return [];
  return linesOf(block, text).filter((line) => terms.every((term) => line.text.includes(term)));
}

export function filterOf(database: Database, block: Block): Filter {
  const { id, lastKey, parts } = block;
  const wholeParts: (Int32Array | undefined)[] = [];
  let reads = 0;
  function readWord(part: number, place: number): number {
    reads += 1;
    if (reads <= SINGLE_READS) {
      const hex = readValue<string>(database, block, SELECT_WORD, place, id, part);
      return decoding(block, () => Buffer.from(hex, 'hex').readInt32LE());
    }
    wholeParts[part] ??= readPart(database, block, part);
    return wholeParts[part][place] ?? 0;
  }
  return { salt: lastKey, parts, readWord };
}

function readPart(database: Database, block: Block, part: number): Int32Array {
  const bits = readValue<Uint8Array>(database, block, SELECT_PART, block.id, part);
  return decoding(block, () => new Int32Array(bits.buffer));
}

function readText(database: Database, block: Block): Buffer {
  const deflated = readValue<Uint8Array>(database, block, SELECT_TEXT, block.id);
  // With room for all of it, the text is not put together from pieces.
  return decoding(block, () => inflateRawSync(deflated, { chunkSize: 1.25 * BLOCK_CHARACTERS }));
}

function linesOf(block: Block, text: Buffer): Line[] {
  const [places = '', ...texts] = text.toString().split('\n');
  let key = block.firstKey;
  const lines = decoding(block, () =>
    (JSON.parse(places) as [number, number][]).map(([distance, agentId], index) => {
      key += distance;
      return { key, agentId, text: texts[index] ?? '' };
    }),
  );
  if (key !== block.lastKey) throw new DamagedBlock(block);
  return lines;
}

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it names what is selected
function readValue<Value>(database: Database, block: Block, sql: string, ...values: number[]): Value {
  const row = database.get<{ value: Value }>(sql, ...values);
  if (row === undefined) throw new DamagedBlock(block);
  return row.value;
}

function decoding<Value>(block: Block, decode: () => Value): Value {
  try {
    return decode();
  } catch (error) {
    throw new DamagedBlock(block, error);
  }
}
