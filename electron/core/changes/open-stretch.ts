import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Snapshot } from './snapshots/snapshot.ts';

/** A time in which all that changes in the folder is one turn's doing. It is kept on disk, to outlast a kill. */
export interface OpenStretch {
  /** Null while only background commands run. The turn that their end brings takes it over. */
  entryId: number | null;
  folder: string;
  head: string | null;
  before: Snapshot;
  openedAt: number;
}

const FILE = 'open-stretch';

export function saveStretch(storePath: string, stretch: OpenStretch): void {
  writeFileSync(join(storePath, `${FILE}.new`), serialize(stretch));
  renameSync(join(storePath, `${FILE}.new`), join(storePath, FILE));
}

export function readStretch(storePath: string): OpenStretch | null {
  const file = join(storePath, FILE);
  return existsSync(file) ? (deserialize(readFileSync(file)) as OpenStretch) : null;
}

export function forgetStretch(storePath: string): void {
  rmSync(join(storePath, FILE), { force: true });
}
