import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';

const recordSchema = z.object({
  kind: z.enum(['window', 'run']),
  pid: z.int(),
  socket: z.string(),
  /** Other users can open a Windows pipe, but cannot read this. */
  token: z.string(),
});

/** Who supervises a data folder, and how to reach them. It counts only while the owner's lock is held. */
export type OwnerRecord = z.infer<typeof recordSchema>;
export type Owner = Pick<OwnerRecord, 'kind' | 'pid'>;

/** macOS takes 103 bytes and Linux 107. */
const MAX_SOCKET_PATH_BYTES = 100;
// Not tmpdir(), which can be long too.
const SHORT_FOLDER_PREFIX = '/tmp/tickwork-socket-';

export function newOwnerRecord(dataFolder: string, kind: Owner['kind']): OwnerRecord {
  return { kind, pid: process.pid, socket: newSocketPath(dataFolder), token: randomBytes(24).toString('hex') };
}

export function writeOwnerRecord(dataFolder: string, record: OwnerRecord): void {
  writeFileSync(recordPath(dataFolder), JSON.stringify(record), { mode: 0o600 });
}

/** Null when there is none, or while it is being written. */
export function readOwnerRecord(dataFolder: string): OwnerRecord | null {
  try {
    return recordSchema.parse(JSON.parse(readFileSync(recordPath(dataFolder), 'utf8')));
  } catch {
    return null;
  }
}

/** Removes the record and its socket, a dead owner's included. Only the holder of the lock may. */
export function removeOwnerRecord(dataFolder: string): void {
  const socketFolder = path.dirname(readOwnerRecord(dataFolder)?.socket ?? '');
  if (socketFolder.startsWith(SHORT_FOLDER_PREFIX)) rmSync(socketFolder, { recursive: true, force: true });
  rmSync(usualSocketPath(dataFolder), { force: true });
  rmSync(recordPath(dataFolder), { force: true });
}

function newSocketPath(dataFolder: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\tickwork-${randomBytes(12).toString('hex')}`;
  const usual = usualSocketPath(dataFolder);
  if (Buffer.byteLength(usual) <= MAX_SOCKET_PATH_BYTES) return usual;
  return path.join(mkdtempSync(SHORT_FOLDER_PREFIX), 'api.sock');
}

function usualSocketPath(dataFolder: string): string {
  return path.join(dataFolder, 'api.sock');
}

function recordPath(dataFolder: string): string {
  return path.join(dataFolder, 'owner.json');
}
