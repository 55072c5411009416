import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { SECOND_MS } from '../../../shared/duration.ts';
import { readOwnerRecord } from '../../core/app/owner-record.ts';
import { claimDataFolder } from '../../core/app/ownership.ts';
import { BUNDLE_FOLDER } from '../../core/app/release.ts';
import { toLine } from '../../core/app/socket-protocol.ts';
import { lastWords } from '../../core/machines/ways.ts';
import { childEnvironment } from '../../core/process/environment.ts';
import { ownCommand, startOwnCommand } from '../../core/process/own-command.ts';
import { CommandFailure, must } from '../failure.ts';

export const OWN_COMMAND = ownCommand(path.join(BUNDLE_FOLDER, 'cli.js'));

const START_MS = 40 * SECOND_MS;
const RETRY_MS = 40;

/** A socket on which the supervisor has been greeted. One that this starts outlives this process. */
export async function ensureSupervisor(dataFolder: string): Promise<Socket> {
  const running = await greet(dataFolder);
  if (running) return running;

  // ssh runs a command with none of the profile, which may hold the PATH and the account.
  const env = await childEnvironment(process.env, { askLoginShell: true });
  const errorFile = path.join(dataFolder, 'attach.log');
  const errors = openSync(errorFile, 'w');
  const child = startOwnCommand(OWN_COMMAND, ['run'], {
    cwd: homedir(),
    env: { ...env, TICKWORK_HOME: dataFolder },
    stdio: ['ignore', 'ignore', errors],
    detached: true,
  });
  closeSync(errors);
  const deadline = performance.now() + START_MS;
  while (performance.now() < deadline) {
    await delay(RETRY_MS);
    const socket = await greet(dataFolder);
    // Another that started at the same moment has won, and this one would follow it for good.
    if (socket && readOwnerRecord(dataFolder)?.pid !== child.pid) child.kill('SIGTERM');
    if (socket) return socket;
    if (child.exitCode !== null) break;
  }
  throw new CommandFailure({
    code: 'start-failed',
    cause: `The supervisor did not start${lastWords(readFileSync(errorFile, 'utf8'))}.`,
    remedy: 'Run `tickwork run` on that machine to see more.',
  });
}

/** It ends as for a window that takes over, so its agents carry on under the next supervisor. */
export async function endRun(dataFolder: string): Promise<void> {
  const claim = must(await claimDataFolder(dataFolder));
  if (claim.role === 'owner') {
    claim.lock.release();
  } else if (claim.remote.owner.kind === 'run') {
    claim.remote.announceWindow();
    await claim.remote.closed;
  } else {
    await claim.remote.close();
  }
}

async function greet(dataFolder: string): Promise<Socket | null> {
  const record = readOwnerRecord(dataFolder);
  if (!record) return null;
  const socket = connect(record.socket).on('error', () => undefined);
  socket.write(toLine({ type: 'hello', token: record.token }));
  return once(socket, 'connect').then(
    () => socket,
    () => null,
  );
}
