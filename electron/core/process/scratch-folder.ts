import { chmod, lstat, mkdir, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Sockets go in it, and a socket's whole path has about a hundred bytes. */
const ID_LENGTH = 8;

/** For files that must go with a supervisor's processes. It follows from the spawner's id, so the reaper finds it too. */
export function scratchFolderOf(spawnerId: string): string {
  const parent =
    process.platform === 'win32' ? join(tmpdir(), 'tickwork') : `/tmp/tickwork-${String(process.getuid?.())}`;
  return join(parent, spawnerId.slice(0, ID_LENGTH));
}

export async function makeScratchFolder(spawnerId: string, name: string): Promise<string> {
  const root = scratchFolderOf(spawnerId);
  await mkdir(dirname(root), { recursive: true, mode: 0o700 });
  if (!(await isOwn(dirname(root)))) throw new Error(`${dirname(root)} belongs to another user`);
  await mkdir(join(root, name), { recursive: true, mode: 0o700 });
  return join(root, name);
}

/** All of it, or one folder in it. */
export async function removeScratchFolder(spawnerId: string, name = ''): Promise<void> {
  const root = scratchFolderOf(spawnerId);
  if (!(await isOwn(dirname(root)))) return;
  const remove = (): Promise<void> => rm(join(root, name), { recursive: true, force: true, maxRetries: 3 });
  // Go, for one, makes folders that cannot be written, and so cannot be emptied.
  await remove().catch(() => unlock(join(root, name)).then(remove));
}

async function isOwn(path: string): Promise<boolean> {
  const stats = await lstat(path).catch(() => null);
  return stats !== null && stats.uid === (process.getuid?.() ?? stats.uid);
}

async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true }))
    if (entry.isDirectory()) await unlock(join(folder, entry.name));
}
