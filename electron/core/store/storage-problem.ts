import { dirname } from 'node:path';
import type { Problem } from '../../../shared/problem.ts';

const SQLITE = { busy: 5, readOnly: 8, io: 10, corrupt: 11, full: 13, cannotOpen: 14, notADatabase: 26 };
const PRIMARY_CODE_MASK = 0xff;

/** The open file is no longer the one at its path. SQLite would go on writing to it, where nobody can find it. */
export class DatabaseGone extends Error {}

/** What a failed database call means for the user. Null when it is our own bug, such as bad SQL. */
export function storageProblem(error: unknown, path: string): Problem | null {
  if (!(error instanceof Error)) return null;
  const sqliteCode = 'errcode' in error ? Number(error.errcode) & PRIMARY_CODE_MASK : null;
  const code = 'code' in error ? error.code : null;
  if (sqliteCode === SQLITE.corrupt || sqliteCode === SQLITE.notADatabase) return damageProblem(error, path);
  if (error instanceof DatabaseGone) {
    return {
      code: 'database-gone',
      cause: `The database ${path} was deleted, moved or replaced while Tickwork had it open.`,
      remedy: 'Start Tickwork again. To keep your agents and their history, first put the data folder back.',
    };
  }
  if (sqliteCode === SQLITE.full || code === 'ENOSPC') {
    return {
      code: 'disk-full',
      cause: `The disk that holds ${dirname(path)} is full.`,
      remedy: 'Free some space. Held agents then carry on by themselves.',
    };
  }
  const refused = [SQLITE.busy, SQLITE.readOnly, SQLITE.io, SQLITE.cannotOpen].some((each) => each === sqliteCode);
  if (!refused && !('syscall' in error)) return null;
  return {
    code: 'storage-failed',
    cause: `Tickwork cannot write to ${path} (${error.message}).`,
    remedy:
      'Check that the disk has free space, that the folder is yours, and that no other program has the file open.',
  };
}

export function damageProblem({ message }: Error, path: string): Problem {
  return {
    code: 'database-damaged',
    cause: `The database ${path} is damaged (${message}).`,
    remedy: 'Tickwork has left it as it is. Restore it from a backup, or move it aside to start with an empty one.',
  };
}
