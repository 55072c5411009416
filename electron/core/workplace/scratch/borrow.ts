import { existsSync } from 'node:fs';
import { mkdir, readdir, readlink, symlink } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { isInside } from '../../files/real-path.ts';

/** Any other ignored folder may be what a build writes, and the copy must make its own. */
const DEPENDENCIES =
  /^(node_modules|bower_components|jspm_packages|\.yarn|\.?venv.*|\.?env|\.tox|__pypackages__|vendor|\.bundle|deps|Pods|third_party|\.terraform)$/;
/** Tools write these among the packages as they run. */
const CACHES = /^\.(cache|tmp|vite.*)$/;

/** Links to what a snapshot leaves out, through which the sandbox lets nothing be written. Gives the folders that stay out. */
export async function borrowLeftOut(
  { folder, ignoredFolders, largeFiles }: { folder: string; ignoredFolders: string[]; largeFiles: string[] },
  copy: string,
): Promise<string[]> {
  const isWanted = (path: string): boolean => existsSync(join(folder, path)) && !existsSync(join(copy, path));
  const mirror = async (path: string): Promise<void> => {
    await mkdir(join(copy, path), { recursive: true });
    for (const entry of await readdir(join(folder, path), { withFileTypes: true })) {
      const [real, link] = [join(folder, path, entry.name), join(copy, path, entry.name)];
      if (entry.isDirectory() && /^(@|\.bin$)/.test(entry.name)) await mirror(join(path, entry.name));
      // A workspace's package is a link to its sources, which must be those of the copy.
      else if (entry.isSymbolicLink()) await symlink(inCopy(await readlink(real), folder, copy), link);
      else if (!CACHES.test(entry.name)) await symlink(real, link);
    }
  };
  for (const path of ignoredFolders.filter((each) => DEPENDENCIES.test(basename(each)) && isWanted(each)))
    await mirror(path);
  for (const path of largeFiles.filter(isWanted)) await link(join(folder, path), join(copy, path));
  return ignoredFolders.filter((path) => !existsSync(join(copy, path)));
}

/** For a folder below the top of its repository: links to all that is beside it. Gives their paths from the top. */
export async function borrowNeighbours(folder: string, top: string, copyTop: string): Promise<string[]> {
  const borrowed: string[] = [];
  for (let inner = folder; inner !== top; inner = dirname(inner)) {
    const names = await readdir(dirname(inner)).catch(() => []);
    // What is hidden may steer the agent's program or git, and nobody has approved it for this place.
    for (const name of names.filter((each) => each !== basename(inner) && !/^\.(git|claude|mcp)/.test(each))) {
      const path = relative(top, join(dirname(inner), name));
      await link(join(top, path), join(copyTop, path));
      borrowed.push(path);
    }
  }
  return borrowed;
}

export async function link(target: string, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await symlink(target, path);
}

function inCopy(target: string, folder: string, copy: string): string {
  return isAbsolute(target) && isInside(folder, target) ? join(copy, relative(folder, target)) : target;
}
