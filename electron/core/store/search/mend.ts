import type { Database } from '../database.ts';
import { type Block, DamagedBlock, deleteBlock, insertBlock } from './blocks.ts';
import { readLine, SOURCES } from './sources.ts';

/** The index holds nothing that the history does not, so `work` is run again after each block that it found damaged. */
export function mendingIndex<Value>(database: Database, work: () => Value): Value {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof DamagedBlock)) throw error;
      database.transaction(() => {
        rebuild(database, error.block);
      });
    }
  }
}

function rebuild(database: Database, block: Block): void {
  deleteBlock(database, block);
  const source = SOURCES.find(({ name }) => name === block.source);
  if (source === undefined) return;
  const { name, key } = source;
  const select = `SELECT ${key} AS key FROM ${name} WHERE ${key} BETWEEN ? AND ? ORDER BY ${key}`;
  const rows = database.all<{ key: number }>(select, block.firstKey, block.lastKey);
  const lines = rows.flatMap((row) => readLine(database, source, row.key) ?? []);
  insertBlock(database, block, lines);
}
