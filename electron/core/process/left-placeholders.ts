import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { looksLikePlaceholder } from '../../../shared/sandbox/placeholder.ts';
import { isAnyMounted } from './mounts.ts';
import { scratchFolderOf } from './scratch-folder.ts';

const listOf = (spawnerId: string): string => join(scratchFolderOf(spawnerId), 'placeholders');

/** Tells the reaper where this supervisor puts placeholders. */
export function notePlaceholders(spawnerId: string, paths: string[]): void {
  const added = new Set(paths).difference(new Set(noted(spawnerId)));
  if (added.size === 0) return;
  mkdirSync(dirname(listOf(spawnerId)), { recursive: true, mode: 0o700 });
  appendFileSync(listOf(spawnerId), [...added].map((path) => `${path}\0`).join(''));
}

/** For when the supervisor has died and its commands are gone. */
export function removeNotedPlaceholders(spawnerId: string): void {
  const left = noted(spawnerId).filter(
    (path) => existsSync(path) && looksLikePlaceholder(lstatSync(path)) && realpathSync(path) === path,
  );
  for (const path of left) if (!isAnyMounted([path])) rmSync(path, { force: true });
}

function noted(spawnerId: string): string[] {
  const stats = lstatSync(listOf(spawnerId), { throwIfNoEntry: false });
  if (stats === undefined || stats.uid !== process.getuid?.()) return [];
  return readFileSync(listOf(spawnerId), 'utf8').split('\0').slice(0, -1);
}
