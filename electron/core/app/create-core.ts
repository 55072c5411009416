import { join } from 'node:path';
import { inspect } from 'node:util';
import { prettifyError, ZodError } from 'zod';
import type { Push } from '../../../shared/api/push.ts';
import { messageOf, ok, type Problem, type Result } from '../../../shared/problem.ts';
import type { Settings } from '../../../shared/settings.ts';
import { claudeDriver } from '../drivers/claude/driver.ts';
import { Fleet } from '../fleet/fleet.ts';
import { recordCleanClose } from '../fleet/recover.ts';
import { childEnvironment } from '../process/environment.ts';
import { createSpawner } from '../process/spawner.ts';
import { type Database, openDatabase } from '../store/database.ts';
import { damageProblem, storageProblem } from '../store/storage-problem.ts';
import { saveLeftWants } from '../store/wants.ts';
import { WriteQueue } from '../store/write-queue.ts';
import { SandboxProbe } from '../workplace/sandbox/probe.ts';
import { buildPhone } from './build-phone.ts';
import type { Core, CoreOptions, Session } from './core.ts';
import { createHandlers } from './handlers.ts';
import { startHousekeeping } from './housekeeping.ts';
import { type Log, openLog } from './log.ts';
import type { PushBatch } from './push-batch.ts';
import { openSession } from './session.ts';
import { StoredSettings } from './stored-settings.ts';

export const DATABASE_FILE = 'tickwork.db';

export async function createCore(options: CoreOptions): Promise<Result<Core>> {
  const database = openDatabase(join(options.dataFolder, DATABASE_FILE));
  if (!database.ok) return database;
  // Only the owner logs: two processes would rotate the file under each other.
  const log = options.supervise ? openLog(options.dataFolder) : null;
  const undo: (() => unknown)[] = [];
  try {
    return ok(await assemble(options, database.value, log, undo));
  } catch (error) {
    log?.write(`Could not start: ${inspect(error)}`);
    // What made the start fail may well do the same to a step of this.
    for (const step of undo.toReversed()) {
      await Promise.resolve()
        .then(step)
        .catch(() => undefined);
    }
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
  logFile: Log | null,
  undo: (() => unknown)[],
): Promise<Core> {
  const { dataFolder, attended, askLoginShell, supervise: isOwner } = options;
  const log = (message: string): void => logFile?.write(message);
  const batches = new Set<PushBatch>();
  const publish = (push: Push): void => {
    for (const batch of batches) batch.add(push);
  };
  const isRawWatched = (agentId: number): boolean => batches.values().some(({ watched }) => watched.raw.has(agentId));
  let env: Promise<Record<string, string>> | undefined;
  const baseEnv = (): Promise<Record<string, string>> =>
    (env ??= childEnvironment(options.env, { askLoginShell, warn: log }));

  const storedSettings = new StoredSettings(database);
  const settings = (): Settings => storedSettings.current;
  const writes: WriteQueue = new WriteQueue(database, () => fleet.refresh(), log);
  const store = { database, writes };
  const spawner = createSpawner({ reaperScript: options.reaperScript, warn: log });
  undo.push(() => spawner.close());
  const driver = claudeDriver({ dataFolder, spawner, log, baseEnv, manualPath: () => settings().claudePath });
  const probe = new SandboxProbe(spawner, baseEnv);
  const fleet = new Fleet({
    probe,
    store,
    driver,
    spawner,
    dataFolder,
    attended,
    baseEnv,
    settings,
    publish,
    isRawWatched,
    log,
  });
  undo.push(
    () => fleet.close(),
    () => writes.abandon(),
  );
  const connect = (): Session =>
    openSession({ handlers, writes, batches, log, isClosing: () => closing !== undefined });
  const phone = buildPhone({ fleet, settings, dataFolder, connect, log });
  if (isOwner) {
    log(`Supervising as process ${String(process.pid)}`);
    saveLeftWants(database, writes);
    for (const { workplace } of fleet.agents) workplace.recover();
    await fleet.supervise();
  }
  const housekeeping = isOwner ? startHousekeeping({ ...store, settings, log }) : null;
  const handlers = createHandlers({
    phone,
    spawner,
    log,
    fleet,
    store,
    driver,
    probe,
    settings: storedSettings,
    dataFolder,
    isOwner,
    baseEnv,
    onSettingsChange: (changed) => {
      publish({ type: 'settings', settings: changed });
      housekeeping?.runSoon();
      phone.planAgain();
    },
  });

  async function shutDown(): Promise<void> {
    housekeeping?.stop();
    await Promise.all([phone.close(), fleet.close()]);
    await spawner.close();
    if (isOwner) recordCleanClose(store);
    writes.close();
    for (const batch of batches) batch.flush();
    database.close();
    log('Closed');
    await logFile?.close();
  }

  let closing: Promise<void> | undefined;
  if (isOwner) phone.start();
  return {
    connect,
    continueAsLeft: () => fleet.tellAll({ type: 'continue' }),
    close: () => (closing ??= shutDown()),
  };
}
