import { join } from 'node:path';
import { inspect } from 'node:util';
import { prettifyError, ZodError } from 'zod';
import { messageOf, ok, type Problem, type Result } from '../../../shared/problem.ts';
import { childEnvironment } from '../process/environment.ts';
import { createSpawner } from '../process/spawner.ts';
import { type Database, openDatabase } from '../store/database.ts';
import { damageProblem, storageProblem } from '../store/storage-problem.ts';
import { saveLeftWants } from '../store/wants.ts';
import { WriteQueue } from '../store/write-queue.ts';
import { Fleet } from '../supervisor/fleet.ts';
import { recordCleanClose, recover } from '../supervisor/recover.ts';
import type { Services } from '../supervisor/services.ts';
import type { App } from './app.ts';
import type { Core, CoreOptions } from './core.ts';
import { startHousekeeping } from './housekeeping.ts';
import { type Log, openLog } from './log.ts';
import type { PushBatch } from './push-batch.ts';
import { openSession } from './session.ts';
import { SettingsKeeper } from './settings-keeper.ts';

export const DATABASE_FILE = 'tickwork.db';

export async function createCore(options: CoreOptions): Promise<Result<Core>> {
  const database = openDatabase(join(options.dataFolder, DATABASE_FILE));
  if (!database.ok) return database;
  // Only the owner logs: two processes would rotate the file under each other.
  const log = options.supervise ? openLog(options.dataFolder) : null;
  const undo = new AsyncDisposableStack();
  try {
    return ok(await assemble(options, database.value, log, undo));
  } catch (error) {
    log?.write(`Could not start: ${inspect(error)}`);
    // What made the start fail may well do the same to a step of this.
    await undo.disposeAsync().catch(() => undefined);
    database.value.close();
    await log?.close();
    return { ok: false, problem: startProblem(error, database.value.path) };
  }
}

function startProblem(error: unknown, path: string): Problem {
  // Stored JSON that does not parse, or is not what was written.
  if (error instanceof SyntaxError) return damageProblem(error, path);
  if (error instanceof ZodError) return damageProblem(new Error(prettifyError(error)), path);
  return (
    storageProblem(error, path) ?? {
      code: 'internal',
      cause: `Tickwork hit a fault of its own as it started: ${messageOf(error)}.`,
      remedy: 'Try again. The details are in tickwork.log in the data folder.',
    }
  );
}

/** `undo` is given all that would outlive a start that fails, and go on to use the closed database. */
async function assemble(
  options: CoreOptions,
  database: Database,
  log: Log | null,
  undo: AsyncDisposableStack,
): Promise<Core> {
  const batches = new Set<PushBatch>();
  const app = createApp(options, database, batches, (message) => log?.write(message));
  const { fleet, writes, spawner } = app;
  undo.defer(() => spawner.close());
  undo.defer(() => fleet.close());
  undo.defer(() => {
    writes.abandon();
    fleet.clock.stop();
  });
  if (options.supervise) {
    app.log(`Supervising as process ${String(process.pid)}`);
    saveLeftWants(database, writes);
    await recover(fleet);
    fleet.supervise();
    app.supervision = { housekeeping: startHousekeeping(app) };
  }

  async function shutDown(): Promise<void> {
    app.isClosing = true;
    app.supervision?.housekeeping.stop();
    await fleet.close();
    await spawner.close();
    if (options.supervise) recordCleanClose(fleet);
    writes.close();
    for (const batch of batches) batch.flush();
    database.close();
    app.log('Closed');
    await log?.close();
  }

  let closing: Promise<void> | undefined;
  return {
    connect: () => openSession(app, batches),
    carryOn: () => {
      fleet.tellAll({ type: 'carry-on' });
    },
    close: () => (closing ??= shutDown()),
  };
}

function createApp(options: CoreOptions, database: Database, batches: Set<PushBatch>, log: Services['log']): App {
  const settingsKeeper = new SettingsKeeper(database);
  let env: Promise<Record<string, string>> | undefined;
  const services: Services = {
    dataFolder: options.dataFolder,
    attended: options.attended,
    database,
    log,
    writes: new WriteQueue(database, () => fleet.refresh(), log),
    spawner: createSpawner({ reaperScript: options.reaperScript, warn: log }),
    baseEnv: () => (env ??= childEnvironment(options.env, { askLoginShell: options.askLoginShell, warn: log })),
    settings: () => settingsKeeper.current,
    publish: (push) => {
      for (const batch of batches) batch.add(push);
    },
    isRawWatched: (agentId) => {
      for (const { watched } of batches) if (watched.raw.has(agentId)) return true;
      return false;
    },
  };
  const fleet = new Fleet(services);
  return { ...services, fleet, settingsKeeper, supervision: null, isClosing: false };
}
