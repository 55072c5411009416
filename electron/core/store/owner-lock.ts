import { DatabaseSync } from 'node:sqlite';

export interface OwnerLock {
  release: () => void;
}

const SQLITE_BUSY = 5;

/**
 * An exclusive lock on `file`, or null while another holds it. It is an open SQLite transaction, because that is the
 * one lock within Node's reach that every system frees when its holder dies.
 */
export function takeOwnerLock(file: string): OwnerLock | null {
  const database = new DatabaseSync(file);
  try {
    // With no journal it writes nothing, and so works on a full disk.
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return null;
    throw error;
  }
  return {
    release: () => {
      if (database.isOpen) database.close();
    },
  };
}
