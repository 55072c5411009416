import { type BigIntStats, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from './checkout.ts';
import { type Difference, type Edit, listEdits, SUBMODULE_MODE } from './differences.ts';

export interface Overlaps {
  /** What would be lost. */
  lost: string[];
  /** Files that are already as they should become, as after a merge that was cut off. */
  settled: string[];
}

/** `isResuming` excuses missing files, since git deletes each before it writes it anew. */
export async function findOverlaps(checkout: Checkout, changes: Difference[], isResuming: boolean): Promise<Overlaps> {
  const files = changes.filter(({ mode, oldMode }) => mode !== SUBMODULE_MODE || oldMode !== SUBMODULE_MODE);
  if (files.length === 0) return { lost: [], settled: [] };
  const changed = new Set(files.map(({ path }) => path));
  const edits = (await listEdits(checkout, 'no')).filter(
    (edit) => edit.isUnmerged || (changed.has(edit.path) && !(isResuming && edit.isMissing)),
  );
  const suspects = new Set([...edits.map(({ path }) => path), ...findInTheWay(checkout.path, files)]);
  const twice = new Set(edits.filter(hasTwoVersions).map(({ path }) => path));
  const settled = await findSettled(
    checkout,
    files.filter(({ path }) => suspects.has(path) && !twice.has(path)),
  );
  return { lost: [...suspects.difference(new Set(settled))].sort(), settled };
}

/** Git itself would overwrite those that it ignores, such as `.env`. */
export function findInTheWay(top: string, changes: Difference[]): string[] {
  // By inode, since two names that differ in case can be one file.
  const tracked = new Set(
    changes.filter(({ status }) => status !== 'added').map(({ path }) => firstFileOnTheWay(top, path)?.stats.ino),
  );
  const isUntracked = (path: string): boolean => !tracked.has(statsOf(top, path)?.ino);
  return changes.flatMap(({ path, status, mode, oldMode }) => {
    if (status === 'deleted' || (status === 'changed' && oldMode !== SUBMODULE_MODE)) return [];
    const file = firstFileOnTheWay(top, path);
    if (file) return [file.path].filter(isUntracked);
    return mode === SUBMODULE_MODE || !statsOf(top, path) ? [] : filesUnder(top, path).filter(isUntracked).slice(0, 1);
  });
}

function hasTwoVersions({ isStaged, isUnstaged }: Edit): boolean {
  return isStaged && isUnstaged;
}

async function findSettled(checkout: Checkout, files: Difference[]): Promise<string[]> {
  const gone = files.filter(
    ({ path, status }) => status === 'deleted' && firstFileOnTheWay(checkout.path, path)?.path !== path,
  );
  const written = files.filter(({ status }) => status !== 'deleted');
  if (written.length === 0) return gone.map(({ path }) => path);
  const differing = await checkout.withScratchIndex(null, async (scratch) => {
    const input = written.map(({ mode, object, path }) => `${mode} ${object}\t${path}\0`).join('');
    await scratch.run(['update-index', '-z', '--index-info'], { input });
    await scratch.refreshIndex();
    return new Set(await scratch.list(['diff-files', '--name-only', '-z', '--ignore-submodules=dirty']));
  });
  return [...gone, ...written.filter(({ path }) => !differing.has(path))].map(({ path }) => path);
}

/** What is no folder, at this path or in place of a folder above it. */
function firstFileOnTheWay(top: string, path: string): { path: string; stats: BigIntStats } | null {
  const names = path.split('/');
  for (let depth = 1; depth <= names.length; depth++) {
    const part = names.slice(0, depth).join('/');
    const stats = statsOf(top, part);
    if (stats === undefined) return null;
    if (!stats.isDirectory()) return { path: part, stats };
  }
  return null;
}

function filesUnder(top: string, folder: string): string[] {
  return readdirSync(join(top, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(top, `${folder}/${entry.name}`) : [`${folder}/${entry.name}`],
  );
}

function statsOf(top: string, path: string): BigIntStats | undefined {
  return lstatSync(join(top, path), { bigint: true, throwIfNoEntry: false });
}
