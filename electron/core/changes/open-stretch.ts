import { existsSync, readFileSync, renameSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { SECOND_MS } from '../../../shared/duration.ts';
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
const PULSE_MS = SECOND_MS;
/** The next pulse was not yet due, and the agent's commands outlive a kill by a moment. */
const AFTER_LAST_PULSE_MS = 2 * PULSE_MS;

export function saveStretch(storePath: string, stretch: OpenStretch): void {
  writeFileSync(join(storePath, `${FILE}.new`), serialize(stretch));
  renameSync(join(storePath, `${FILE}.new`), join(storePath, FILE));
}

export function readStretch(storePath: string): OpenStretch | null {
  const file = join(storePath, FILE);
  return existsSync(file) ? (deserialize(readFileSync(file)) as OpenStretch) : null;
}

/** Keeps the file's time current until the function that it returns is called, so that it tells when a kill came. */
export function startPulse(storePath: string): () => void {
  const timer = setInterval(() => {
    // A pulse that is missed only makes an undo more careful.
    utimes(join(storePath, FILE), new Date(), new Date(), () => undefined);
  }, PULSE_MS).unref();
  return () => clearInterval(timer);
}

/** What changed later than this is not the doing of the turn that was cut off. */
export function readCutOffAt(storePath: string): number {
  return statSync(join(storePath, FILE)).mtimeMs + AFTER_LAST_PULSE_MS;
}

export function forgetStretch(storePath: string): void {
  rmSync(join(storePath, FILE), { force: true });
}
