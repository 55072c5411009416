import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { messageOf } from '../../../../shared/problem.ts';
import { byPath, type FolderMove, type Move } from '../diff/difference.ts';
import { childOf, foldersAbove, onDisk, parentOf, type Path, shownPath } from '../paths.ts';
import { Disk, isFolder, PERMISSIONS } from '../snapshots/disk.ts';
import type { GitStore } from '../snapshots/git-store.ts';
import { readBlobs } from '../snapshots/objects.ts';
import type { Version } from '../snapshots/snapshot.ts';
import { Trouble } from '../trouble.ts';

/** All that an undo or a redo writes. It has no renames. */
export interface Plan {
  files: Move[];
  folders: FolderMove[];
}

/** Always the same, so that one which a kill left is found. */
const HALF_WRITTEN = '.tickwork-undo';
const FILES_PER_READ = 40;
const OWNER_ALL = 0o700;

/** Carries out all of a plan or none of it. What is done already is passed over, so it can be run again after a kill. */
export async function applyPlan(store: GitStore, folder: string, plan: Plan): Promise<void> {
  try {
    await carryOut(store, folder, plan, (path, error) => {
      throw new Error(`${shownPath(path)}: ${messageOf(error)}`);
    });
  } catch (error) {
    await carryOut(store, folder, backwards(plan), () => undefined);
    throw new Trouble('undo', `The files were left as they were. ${messageOf(error)}.`, 'See to that, and try again.');
  }
}

export function backwards({ files, folders }: Plan): Plan {
  return {
    files: files.map((move) => ({ path: move.path, old: move.new, new: move.old })),
    folders: folders.map((move) => ({ path: move.path, old: move.new, new: move.old })),
  };
}

async function carryOut(
  store: GitStore,
  folder: string,
  { files, folders }: Plan,
  onFailure: (path: Path, error: unknown) => void,
): Promise<void> {
  const each = <Item extends { path: Path }>(items: Item[], act: (item: Item, index: number) => void): void => {
    for (const [index, item] of items.entries()) {
      try {
        act(item, index);
      } catch (error) {
        onFailure(item.path, error);
      }
    }
  };
  const deepestFirst = folders.toSorted(byPath).toReversed();
  const writes = files.flatMap((move) => (move.new ? { ...move, new: move.new } : []));
  fs.mkdirSync(folder, { recursive: true });

  each(files, (move) => {
    const leftover = childOf(parentOf(move.path), HALF_WRITTEN);
    if (new Disk(folder).look(leftover)) fs.unlinkSync(onDisk(folder, leftover));
    if (move.new === null && isDue(folder, move)) fs.unlinkSync(onDisk(folder, move.path));
  });
  each(deepestFirst, ({ path, new: mode }) => {
    if (mode === null && isEmptyFolder(folder, path)) fs.rmdirSync(onDisk(folder, path));
  });
  const made = folders.toSorted(byPath).filter(({ path, new: mode }) => mode !== null && canMake(folder, path));
  each(made, ({ path, new: mode }) => {
    makeParents(folder, path);
    fs.mkdirSync(onDisk(folder, path), { mode: (mode ?? 0) | OWNER_ALL });
  });
  for (let at = 0; at < writes.length; at += FILES_PER_READ) {
    const batch = writes.slice(at, at + FILES_PER_READ);
    const ids = batch.map((move) => move.new.id);
    const contents = await readBlobs(store, ids);
    each(batch, (move, index) => {
      const content = contents[index];
      if (content && isDue(folder, move)) replace(folder, move.path, move.new, content);
    });
  }
  // Last, since one may be read-only.
  each(made.toReversed(), ({ path, new: mode }) => {
    if (mode !== null && isFolder(new Disk(folder).look(path))) fs.chmodSync(onDisk(folder, path), mode);
  });
}

/** Looks again at the last moment, since a person may have saved the file after the snapshot. */
function isDue(folder: string, move: Move): boolean {
  if (holds(folder, move.path, move.new)) return false;
  if (holds(folder, move.path, move.old)) return true;
  // On a file system that keeps no permissions, a file that was written has other ones than it was given.
  if (move.new && holds(folder, move.path, { ...move.new, mode: null })) return false;
  throw new Error('it was changed meanwhile');
}

function holds(folder: string, path: Path, version: (Omit<Version, 'mode'> & { mode: number | null }) | null): boolean {
  const sight = new Disk(folder).look(path);
  if (sight === 'unreadable') return false;
  if (sight === null || sight.isDirectory()) return version === null;
  if (version === null || !(version.isLink ? sight.isSymbolicLink() : sight.isFile())) return false;
  if (!version.isLink && version.mode !== null && version.mode !== (sight.mode & PERMISSIONS)) return false;
  const content = version.isLink
    ? fs.readlinkSync(onDisk(folder, path), 'buffer')
    : fs.readFileSync(onDisk(folder, path));
  const header = `blob ${String(content.length)}\0`;
  return createHash('sha1').update(header).update(content).digest('hex') === version.id;
}

/** By a rename, so that the file is never half written, and no link to it, soft or hard, carries the write elsewhere. */
function replace(folder: string, path: Path, { mode, isLink }: Version, content: Buffer): void {
  makeParents(folder, path);
  removeEmptyFolders(folder, path);
  const temporary = onDisk(folder, childOf(parentOf(path), HALF_WRITTEN));
  if (isLink) {
    fs.symlinkSync(content, temporary);
  } else {
    fs.writeFileSync(temporary, content, { flag: 'wx', mode });
    fs.chmodSync(temporary, mode);
  }
  fs.renameSync(temporary, onDisk(folder, path));
}

function makeParents(folder: string, path: Path): void {
  for (const above of foldersAbove(path)) {
    // It fails where a link or a file is in the way.
    if (!isFolder(new Disk(folder).look(above))) fs.mkdirSync(onDisk(folder, above));
  }
}

function removeEmptyFolders(folder: string, path: Path): void {
  if (!isFolder(new Disk(folder).look(path))) return;
  for (const name of fs.readdirSync(onDisk(folder, path), 'latin1')) removeEmptyFolders(folder, childOf(path, name));
  fs.rmdirSync(onDisk(folder, path));
}

function isEmptyFolder(folder: string, path: Path): boolean {
  return isFolder(new Disk(folder).look(path)) && fs.readdirSync(onDisk(folder, path)).length === 0;
}

function canMake(folder: string, path: Path): boolean {
  const disk = new Disk(folder);
  return (
    disk.look(path) === null && foldersAbove(path).every((above) => !disk.look(above) || isFolder(disk.look(above)))
  );
}
