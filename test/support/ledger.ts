import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Ledger } from '../../electron/core/journal/ledger.ts';
import { insertAgent } from '../../electron/core/store/agents.ts';
import { openDatabase } from '../../electron/core/store/database.ts';
import { WriteQueue } from '../../electron/core/store/write-queue.ts';
import { definitionSchema } from '../../shared/agent/definition.ts';
import { temporaryFolder } from './temporary-folder.ts';

/** A real database and journal with no supervisor, for tests of what is stored and how it is read. */
export function emptyLedger() {
  const database = openDatabase(join(temporaryFolder().folder, 'tickwork.db')).value;
  const writes = new WriteQueue(database, () => undefined, console.error);
  const pushes = [];
  const journal = new Ledger(database, writes, (push) => pushes.push(push));
  onTestFinished(() => {
    writes.close();
    database.close();
  });
  const addAgent = (name) =>
    insertAgent(database, definitionSchema.parse({ name, folder: '/', prompt: 'Tick.' }), 0).id;
  return { database, writes, journal, pushes, addAgent };
}
