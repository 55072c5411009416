import path from 'node:path';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import type { OwnerLock } from '../store/owner-lock.ts';
import type { Core } from './core.ts';
import { createCore } from './create-core.ts';
import { newOwnerRecord, type Owner, readOwnerRecord, removeOwnerRecord, writeOwnerRecord } from './owner-record.ts';
import { claimDataFolder } from './ownership.ts';
import type { Remote } from './socket-client.ts';
import { serveSocket, type SocketServer } from './socket-server.ts';

export interface SuperviseOptions {
  dataFolder: string;
  env: NodeJS.ProcessEnv;
  kind: Owner['kind'];
  askLoginShell: boolean;
  /** Another window wants the data folder: `run` hands over, and a window shows itself. */
  onWindowOpened: () => void;
}

export interface Supervisor {
  role: 'owner';
  core: Core;
  /** Closes the core and frees the data folder. Each agent is left to carry on at the next launch. */
  close: () => Promise<void>;
}

export type Supervision = Supervisor | { role: 'guest'; remote: Remote };

/** Beside the bundle, or in the sources when they are run as they are. */
export const REAPER_SCRIPT = path.join(
  import.meta.dirname,
  import.meta.filename.endsWith('.ts') ? '../process/reaper-main.ts' : 'reaper.js',
);

/** Becomes the data folder's supervisor and serves its socket, or connects to the supervisor that it has. */
export async function superviseDataFolder(options: SuperviseOptions): Promise<Result<Supervision>> {
  const claim = await claimDataFolder(options.dataFolder);
  if (!claim.ok) return claim;
  if (claim.value.role === 'guest') return ok(claim.value);
  const supervisor = await supervise(options, claim.value.lock).catch((error: unknown) =>
    fail(
      'start-failed',
      `Tickwork cannot start in ${options.dataFolder} (${messageOf(error)}).`,
      'Check that the folder and all in it are yours, and try again.',
    ),
  );
  if (!supervisor.ok) claim.value.lock.release();
  return supervisor;
}

async function supervise(options: SuperviseOptions, lock: OwnerLock): Promise<Result<Supervisor>> {
  const { dataFolder, env, kind, askLoginShell } = options;
  removeOwnerRecord(dataFolder);
  const attended = kind === 'window';
  const created = await createCore({
    dataFolder,
    env,
    reaperScript: REAPER_SCRIPT,
    supervise: true,
    attended,
    askLoginShell,
  });
  if (!created.ok) return created;
  const core = created.value;
  const server = await publish(core, options);
  if (!server.ok) {
    await core.close();
    return server;
  }

  const shutDown = async (): Promise<void> => {
    // Newcomers now wait for the lock, while present clients still hear how their ticks ended.
    server.value.stopListening();
    try {
      await core.close();
    } finally {
      await server.value.close();
      // The folder may have been deleted meanwhile, and made again by another supervisor.
      if (readOwnerRecord(dataFolder)?.pid === process.pid) removeOwnerRecord(dataFolder);
      lock.release();
    }
  };
  let closing: Promise<void> | undefined;
  return ok({ role: 'owner', core, close: () => (closing ??= shutDown()) });
}

async function publish(
  core: Core,
  { dataFolder, kind, onWindowOpened }: SuperviseOptions,
): Promise<Result<SocketServer>> {
  try {
    const record = newOwnerRecord(dataFolder, kind);
    writeOwnerRecord(dataFolder, record);
    return ok(await serveSocket({ core, record, onWindowOpened }));
  } catch (error) {
    return fail(
      'socket-unusable',
      `Tickwork cannot open its socket in ${dataFolder} (${messageOf(error)}).`,
      'Free some space there, or set TICKWORK_HOME to a folder on a local disk.',
    );
  }
}
