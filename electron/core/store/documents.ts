import type { z } from 'zod';
import type { Database } from './database.ts';

/** A small JSON value under a key. The schema's defaults stand in for what was never written. */
export function readDocument<Schema extends z.ZodType>(
  database: Database,
  key: string,
  schema: Schema,
): z.output<Schema> {
  const row = database.get<{ value: string }>('SELECT value FROM documents WHERE key = ?', key);
  return schema.parse(row === undefined ? {} : JSON.parse(row.value));
}

export function writeDocument(database: Database, key: string, value: object): void {
  database.run('INSERT OR REPLACE INTO documents (key, value) VALUES (?, ?)', key, JSON.stringify(value));
}

export function deleteDocument(database: Database, key: string): void {
  database.run('DELETE FROM documents WHERE key = ?', key);
}
