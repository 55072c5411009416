import { readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { CONTROL_FILES, CONTROL_FOLDER } from '../../../shared/control-files.ts';

/** The kernel's own limit on links in one path. */
const MAX_LINKS = 40;

/** Where a write to this absolute path would land, also when the file is new or a link dangles. */
export function realPath(path: string): string {
  const missing: string[] = [];
  let known = path;
  let links = 0;
  for (;;) {
    const real = attempt(() => realpathSync.native(known));
    if (real !== null || dirname(known) === known) return join(real ?? known, missing.join(sep));

    const target = links < MAX_LINKS ? attempt(() => readlinkSync(known)) : null;
    if (target === null) {
      missing.unshift(basename(known));
      known = dirname(known);
    } else {
      links += 1;
      // Not joined: that would drop a `..` in the target before the link in front of it is followed.
      known = isAbsolute(target) ? target : `${dirname(known)}${sep}${target}`;
    }
  }
}

/** As Claude Code's file tools read a path: trimmed, with `~` for the home folder. */
export function absolutePath(path: string, base: string): string {
  return resolve(
    base,
    path.trim().replace(/^~(?=$|[/\\])/, () => homedir()),
  );
}

/** True for the folder itself too. */
export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps !== '..' && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

/** For a check that forbids. macOS and Windows ignore case, and macOS also how an accent is encoded. */
export function foldPath(path: string): string {
  return path.normalize().toLowerCase();
}

export function isControlFile(realFolder: string, real: string): boolean {
  return isControlFolder(realFolder, dirname(real)) && CONTROL_FILES.some((name) => name === basename(real));
}

export function isControlFolder(realFolder: string, real: string): boolean {
  return real === join(realFolder, CONTROL_FOLDER);
}

function attempt(read: () => string): string | null {
  try {
    return read();
  } catch {
    return null;
  }
}
