import { AFTER_ALL, type Database } from '../database.ts';
import { type Block, BLOCK_CHARACTERS, insertBlock, SELECT_BLOCKS, takeBlock } from './blocks.ts';
import { mendingIndex } from './mend.ts';
import { indexedTo, readLine, type Source, SOURCES } from './sources.ts';

/** About a block of usual rows. It takes some milliseconds, for which no agent's output is read. */
const ROWS_PER_STEP = 1500;

/** Adds the oldest rows that the index lacks, up to a block of each source. False when there were none. */
export function indexStep(database: Database): boolean {
  return SOURCES.map((source) => mendingIndex(database, () => indexSome(database, source))).includes(true);
}

/** Rewrites one block without the words of its deleted rows. False when no block has any. */
export function compactStep(database: Database): boolean {
  return mendingIndex(database, () => compactOne(database));
}

function compactOne(database: Database): boolean {
  const block = database.get<Block>(`${SELECT_BLOCKS} WHERE is_stale LIMIT 1`);
  const source = SOURCES.find(({ name }) => name === block?.source);
  if (block === undefined || source === undefined) return false;
  const exists = `SELECT 1 FROM ${source.name} WHERE ${source.key} = ?`;
  database.transaction(() => {
    const living = takeBlock(database, block).filter(({ key }) => database.number(exists, key) === 1);
    insertBlock(database, block, living);
  });
  return true;
}

function indexSome(database: Database, source: Source): boolean {
  const keys = unindexedKeys(database, source);
  if (keys.length === 0) return false;

  database.transaction(() => {
    const open = openBlock(database, source);
    const lines = [];
    let firstAt = open?.firstAt;
    let room = BLOCK_CHARACTERS - (open?.characters ?? 0);
    let last = 0;
    for (const { key } of keys) {
      if (room <= 0) break;
      last = key;
      const line = readLine(database, source, key);
      if (line === null) continue;
      room -= line.text.length;
      firstAt ??= line.at;
      lines.push(line);
    }
    if (firstAt !== undefined && lines.length > 0)
      insertBlock(database, { source: source.name, firstAt }, [...(open ? takeBlock(database, open) : []), ...lines]);
    database.run('UPDATE search_progress SET indexed_to = ? WHERE source = ?', last, source.name);
  });
  return true;
}

function unindexedKeys(database: Database, source: Source): { key: number }[] {
  const { name, key, selectUnsettled } = source;
  const unsettled = selectUnsettled === null ? 0 : database.number(selectUnsettled);
  return database.all(
    `SELECT ${key} AS key FROM ${name} WHERE ${key} > ? AND ${key} < ? ORDER BY ${key} LIMIT ?`,
    indexedTo(database, source),
    unsettled || AFTER_ALL,
    ROWS_PER_STEP,
  );
}

/** The newest block, if it can take more. A stale one cannot: written again here, it would lose its mark. */
function openBlock(database: Database, { name }: Source): Block | undefined {
  const block = database.get<Block>(`${SELECT_BLOCKS} WHERE source = ? ORDER BY last_key DESC LIMIT 1`, name);
  return block?.isStale === 0 && block.characters < BLOCK_CHARACTERS ? block : undefined;
}
