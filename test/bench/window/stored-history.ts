import { createHash } from 'node:crypto';
import {
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import path from 'node:path';
import { DATABASE_FILE } from '../../../electron/core/app/create-core.ts';
import { listAgents, updateAgent } from '../../../electron/core/store/agents.ts';
import { openDatabase } from '../../../electron/core/store/database.ts';
import { MIGRATIONS } from '../../../electron/core/store/migrations.ts';
import { inUserCache } from '../../../scripts/lib/paths.js';
import { definitionSchema } from '../../../shared/agent/definition.ts';
import { createSandbox } from '../../support/create-sandbox.ts';
import { inventHistory } from './invent-history.ts';
import { repeatHistory } from './repeat-history.ts';

export const FEW_EVENTS = 10_000;
export const MANY_EVENTS = 1_000_000;
export const HUGE_EVENTS = 10 * MANY_EVENTS;

const UNLIMITED = { triggers: [], tools: { default: 'allow' }, limits: { usdPerDay: null, ticksPerHour: null } };

/** A sandbox whose data folder has twenty stopped agents, which tick only when woken, and this many events. */
export async function sandboxWithHistory(eventCount: number) {
  const cached = cachedHistory(eventCount);
  const box = await createSandbox(undefined, { keepRequests: false });
  const file = path.join(box.dataFolder, DATABASE_FILE);
  mkdirSync(box.dataFolder, { mode: 0o700 });
  copyFileSync(cached, file, constants.COPYFILE_FICLONE);
  // Or the system would write the copy out in the middle of a measure.
  const descriptor = openSync(file, 'r+');
  fsyncSync(descriptor);
  closeSync(descriptor);

  const database = openDatabase(file).value;
  const agents = listAgents(database).map((agent) => {
    const { name, prompt } = agent.definition;
    const folder = path.join(box.folder, name);
    mkdirSync(folder);
    updateAgent(database, agent, definitionSchema.parse({ name, prompt, folder, ...UNLIMITED }), Date.now());
    return { id: agent.id, name, folder };
  });
  database.close();
  return { ...box, agents, [Symbol.asyncDispose]: box.dispose };
}

/** Made anew for another format or recipe, and each day, so that today's figures are not empty. */
export function cachedHistory(eventCount: number) {
  const recipe = ['invent-history.ts', 'repeat-history.ts']
    .map((name) => readFileSync(path.join(import.meta.dirname, name), 'utf8'))
    .join();
  const key = createHash('sha256').update(MIGRATIONS.join()).update(recipe).update(new Date().toDateString());
  const folder = inUserCache('bench', String(eventCount));
  const file = path.join(folder, `format-${MIGRATIONS.length}-${key.digest('hex').slice(0, 12)}.db`);
  if (existsSync(file)) return file;

  console.error(`> Writing a history of ${eventCount.toLocaleString('en')} events, to keep in ${folder}`);
  mkdirSync(folder, { recursive: true });
  for (const stale of readdirSync(folder)) rmSync(path.join(folder, stale));
  const unfinished = `${file}.${process.pid}`;
  const database = openDatabase(unfinished).value;
  if (eventCount <= MANY_EVENTS) inventHistory(database, eventCount);
  else repeatHistory(database, cachedHistory(MANY_EVENTS), eventCount / MANY_EVENTS);
  database.close();
  renameSync(unfinished, file);
  return file;
}
