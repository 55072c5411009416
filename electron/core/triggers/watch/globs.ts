import { homedir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { CONTROL_FOLDER } from '../../../../shared/control-files.ts';

/** Each function takes an absolute path. */
export interface GlobMatcher {
  roots: string[];
  matches: (path: string) => boolean;
  /** Nothing at or under this path can match, so it need not be watched. */
  isPruned: (path: string) => boolean;
  name: (path: string) => string;
}

const IGNORED_FOLDERS = new Set(['.git', 'node_modules', CONTROL_FOLDER]);
/** What editors, browsers and file managers leave beside a file while it is open or on its way. */
const SCRATCH_FILE = /(^|\/)(\.DS_Store|\.#[^/]*|\.[^/]*\.sw[a-p]|[^/]*(~|\.crdownload|\.part))$/;

/** A pattern may name a file or a folder, reach outside the folder, or start with `!` to leave files out. */
export function compileGlobs(folder: string, globs: string[], platform = process.platform): GlobMatcher {
  const ignoresCase = platform === 'darwin' || platform === 'win32';
  const wanted = globs.filter((glob) => !glob.startsWith('!')).map((glob) => compile(folder, glob, ignoresCase));
  const unwanted = globs
    .filter((glob) => glob.startsWith('!'))
    .map((glob) => compile(folder, glob.slice(1), ignoresCase));
  // The folder itself is watched, so that a base that is made later, or deleted and made again, is seen.
  const roots = [...new Set(wanted.map(({ base }) => (inside(folder, base) === null ? base : folder)))];
  const isIgnored = (path: string): boolean =>
    roots.every(
      (root) =>
        inside(root, path)
          ?.split('/')
          .some((part) => IGNORED_FOLDERS.has(part)) ?? true,
    );

  return {
    roots,
    matches: (path) =>
      !isIgnored(path) &&
      !SCRATCH_FILE.test(slashed(path)) &&
      wanted.some(({ matches }) => matches(path)) &&
      !unwanted.some(({ matches }) => matches(path)),
    isPruned: (path) =>
      unwanted.some(({ takesAll, reaches }) => takesAll && reaches(path)) ||
      !wanted.some(({ isBelow, reaches }) => isBelow(path) || (reaches(path) && !isIgnored(path))),
    name: (path) => inside(folder, path) ?? slashed(path),
  };
}

interface Glob {
  base: string;
  takesAll: boolean;
  matches: (path: string) => boolean;
  reaches: (path: string) => boolean;
  /** The base is at or under this path. */
  isBelow: (path: string) => boolean;
}

/** The base is matched as a path, since the folder's own name may hold brackets or stars. */
function compile(folder: string, pattern: string, ignoresCase: boolean): Glob {
  const parts = slashed(pattern.replace(/^~(?=[/\\]|$)/, homedir)).split('/');
  const firstWild = parts.findIndex((part) => /[*?{[]/.test(part));
  const isPlain = firstWild === -1;
  const named = (isPlain ? parts : parts.slice(0, firstWild)).join('/');
  // With no slash, `C:` would be the current folder of that drive.
  const base = resolve(folder, named && `${named}/`);
  const glob = isPlain ? '**' : parts.slice(firstWild).join('/');
  // Parentheses are far more often part of a file's name than a group.
  const isMatch = picomatch(glob.normalize().replaceAll(/[()]/g, '\\$&'), { dot: true, nocase: ignoresCase });
  // macOS writes an accent in a file's name as a character of its own, where a keyboard writes one with its letter.
  const fold = (path: string): string => (ignoresCase ? path.toLowerCase() : path).normalize();
  const fromBase = (path: string): string | null => inside(fold(base), fold(path));
  const depth = glob.includes('**') ? Infinity : glob.split('/').length;
  return {
    base,
    takesAll: glob === '**',
    matches: (path) => {
      const rest = fromBase(path);
      return rest === '' ? isPlain : rest !== null && isMatch(rest);
    },
    reaches: (path) => (fromBase(path)?.split('/').length ?? NaN) <= depth,
    isBelow: (path) => inside(fold(path), fold(base)) !== null,
  };
}

/** The way from `parent` down to `path`, or null when `path` is elsewhere. */
function inside(parent: string, path: string): string | null {
  const rest = slashed(relative(parent, path));
  return rest === '..' || rest.startsWith('../') || isAbsolute(rest) ? null : rest;
}

function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
