import { isUtf8 } from 'node:buffer';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { MCP_FILE } from '../../../shared/mcp/parse-file.ts';
import type { ScratchStore, Start } from '../changes/scratch-store.ts';
import { isInside, realPath } from '../files/real-path.ts';
import type { GitSurroundings } from '../git/git.ts';
import type { ConfigurationFiles, FolderConfiguration } from '../interfaces/folder-configuration.ts';
import { repositoryOf } from '../workplace/sandbox/repository.ts';
import { borrowLeftOut, borrowNeighbours } from '../workplace/scratch/borrow.ts';
import { makeScratchRepository } from '../workplace/scratch/scratch-repository.ts';
import type { PathMap } from './path-map.ts';

interface Needs {
  snapshots: Pick<ScratchStore, 'checkOut'>;
  around: GitSurroundings;
  configuration: Pick<FolderConfiguration, 'read' | 'copyInstructionsAbove'>;
  /** Of the files that run something unasked, the versions that a person has approved. */
  approved: ConfigurationFiles;
  mapTo: (copy: string) => PathMap;
}

/** Makes the folder as it was, below `parent`. `programs` are its files that the agent's program may run. */
export async function makeCopy(
  start: Start,
  parent: string,
  { snapshots, around, configuration, approved, mapTo }: Needs,
): Promise<{ copy: string; paths: PathMap; programs: string[]; missing: string[] }> {
  const { folder, head } = start;
  const real = repositoryOf(folder);
  const realTop = real?.top ?? folder;
  // A path that takes the place of another in a command must need no quotes.
  const top = join(parent, basename(realTop).replaceAll(/[^\w.-]/g, '-'));
  const copy = join(top, relative(realTop, folder));
  const paths = mapTo(copy);
  const moved = await snapshots.checkOut(start, copy, paths.inFiles);
  for (const file of moved) await movePathsIn(join(copy, file), paths);
  await configuration.copyInstructionsAbove(realTop, parent, { env: around.env, rewrite: paths.toCopy });
  const missing = await borrowLeftOut(start, copy);
  if (real) {
    const borrowed = await borrowNeighbours(folder, realTop, top);
    await makeScratchRepository({ real, top, head, folder: relative(top, copy), borrowed, moved }, around);
  }
  const programs = await keepToApproved(copy, () => configuration.read(copy, copy), approved);
  return { copy, paths, missing, programs };
}

/** Or a script would work on the real folder, and a CLAUDE.md would send the model there. */
async function movePathsIn(file: string, paths: PathMap): Promise<void> {
  // A name that is not UTF-8 cannot be opened as it is shown.
  const bytes = await readFile(file).catch(() => null);
  if (bytes && isUtf8(bytes)) await writeFile(file, paths.toCopy(bytes.toString()));
}

/** A snapshot may hold settings or a skill that nobody ever approved. */
async function keepToApproved(
  copy: string,
  read: () => ConfigurationFiles,
  approved: ConfigurationFiles,
): Promise<string[]> {
  const isInCopy = (file: string): boolean => file !== MCP_FILE && !isAbsolute(file) && !file.startsWith('../');
  const wanted = Object.keys(approved).filter(isInCopy);
  const found = read();
  for (const file of new Set([...Object.keys(found).filter(isInCopy), ...wanted])) {
    const [path, text] = [join(copy, file), approved[file]];
    if (found[file] === text) continue;
    if (!isInside(copy, realPath(dirname(path))))
      throw new Error(`${file} is behind a link, and has a change that waits for your review`);
    await rm(path, { force: true });
    if (text === undefined) continue;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text, { mode: 0o700 });
  }
  return wanted.map((file) => realPath(join(copy, file))).filter((path) => isInside(copy, path));
}
