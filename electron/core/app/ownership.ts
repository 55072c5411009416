import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fail, type Failure, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { type OwnerLock, takeOwnerLock } from '../store/owner-lock.ts';
import { type Owner, readOwnerRecord } from './owner-record.ts';
import { connectSocket, type Remote } from './socket-client.ts';

export type Claim = { role: 'owner'; lock: OwnerLock } | { role: 'guest'; remote: Remote };

/** An owner has no socket while it starts or ends its children, which takes some seconds on a loaded machine. */
const OWNER_PATIENCE_MS = 20_000;
const RETRY_MS = 40;

/** Takes the data folder if it is free, and otherwise connects to the process that has it. */
export async function claimDataFolder(dataFolder: string, patienceMs = OWNER_PATIENCE_MS): Promise<Result<Claim>> {
  const deadline = performance.now() + patienceMs;
  for (;;) {
    const lock = tryLock(path.join(dataFolder, 'owner.lock'));
    if (!lock.ok) return lock;
    if (lock.value) return ok({ role: 'owner', lock: lock.value });

    const record = readOwnerRecord(dataFolder);
    const remote = record && (await connectSocket(record, patienceMs));
    if (remote) return ok({ role: 'guest', remote });
    if (performance.now() > deadline) return unanswered(dataFolder, record);
    // Two that ask at the same instant can both be refused, so they must not come back together.
    await delay(RETRY_MS * (0.5 + Math.random()));
  }
}

/** For people: `the Tickwork window (process 412)`. */
export function describeOwner({ kind, pid }: Owner): string {
  return `${kind === 'window' ? 'the Tickwork window' : '`tickwork run`'} (process ${pid})`;
}

function tryLock(file: string): Result<OwnerLock | null> {
  try {
    return ok(takeOwnerLock(file));
  } catch (error) {
    return fail(
      'lock-unusable',
      `${file} cannot be locked (${messageOf(error)}).`,
      'Make the data folder writable. With no Tickwork running, that file can be deleted.',
    );
  }
}

function unanswered(dataFolder: string, owner: Owner | null): Failure {
  return fail(
    'supervisor-unresponsive',
    `${dataFolder} is in use by ${owner ? describeOwner(owner) : 'another Tickwork'}, which does not answer.`,
    'If that process is suspended, bring it back with `fg`. Otherwise end it and try again.',
  );
}
