import { join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { absolutePath, foldPath, isInside, realPath } from '../files/real-path.ts';
import { withSlashes } from './windows-paths.ts';

/** A pattern split into the folder or file that it names outright and the glob below that. */
export interface PathPattern {
  base: string;
  glob: string;
}

/** As in `Program Files (x86)`. With a `|` inside, or after `@`, `+` and their kin, parentheses are a glob's. */
const PARENTHESES_IN_A_NAME = /(?<![\\@!+*?])\(([^()|\\]*)\)/g;

/** Relative to the agent's folder, unless it starts with `/`, `//` or `~`. */
export function readPathPattern(pattern: string, realFolder: string): PathPattern {
  return splitGlob(asGlob(pattern), realFolder);
}

function splitGlob(whole: string, realFolder: string): PathPattern {
  const { base, glob } = picomatch.scan(whole, { nonegate: true });
  const named = absolutePath(withRoot(base).replace(/\\(\W)/g, '$1'), realFolder);
  // Links inside the folder are not followed: the agent may have made them.
  return { base: isInside(realFolder, named) ? named : realPath(named), glob };
}

/** All that a person could have meant by a pattern that forbids, Claude Code's own readings included. */
export function widenPathPattern(pattern: string, realFolder: string): PathPattern[] {
  const asWritten = readPathPattern(pattern, realFolder);
  const readings = [asWritten, { ...asWritten, base: realPath(asWritten.base) }];
  // Its parentheses may be a group after all.
  if (asGlob(pattern) !== withSlashes(pattern)) readings.push(splitGlob(withSlashes(pattern), realFolder));
  if (/^\/[^/]/.test(pattern)) readings.push(readPathPattern(`.${pattern}`, realFolder));
  if (!asGlob(pattern).includes('/')) {
    readings.push({ base: realFolder, glob: `**/${asGlob(pattern)}` });
  }
  return readings;
}

/** A pattern that matches a folder matches all that is in it. */
export function matchesPath({ base, glob }: PathPattern, path: string, options = { nocase: false }): boolean {
  const fold = options.nocase ? foldPath : composed;
  if (!isInside(fold(base), fold(path))) return false;
  if (glob === '' || glob === '**') return true;
  const below = toSlashes(relative(fold(base), fold(path)));
  const globs = (glob.endsWith('*') ? [glob] : [glob, `${glob}/**`]).map(
    options.nocase ? (text) => text.normalize() : composed,
  );
  return below !== '' && picomatch.isMatch(below, globs, { ...options, dot: true });
}

/** The pattern that matches this path and nothing beside it. */
export function patternFor(real: string, realFolder: string): string {
  const shown = isInside(realFolder, real) ? `./${toSlashes(relative(realFolder, real))}` : toSlashes(resolve(real));
  return shown.replace(/[*?[\]{}()!+@|\\]/g, '\\$&');
}

/** Where Glob really looks: its pattern may be absolute. */
export function globRoot(searchRoot: string, pattern: string): string {
  const { base, glob } = picomatch.scan(toSlashes(pattern.trim()));
  const root = absolutePath(withRoot(base), searchRoot);
  const climbs = glob.split('/').filter((step) => step.includes('..'));
  return join(root, ...climbs.map(() => '..'));
}

function asGlob(pattern: string): string {
  return withSlashes(pattern).replace(PARENTHESES_IN_A_NAME, '\\($1\\)');
}

/** macOS takes both encodings of an accent for one name, and lists whichever the file was made with. */
function composed(text: string): string {
  return process.platform === 'darwin' ? text.normalize() : text;
}

/** Of `C:/**` the scan leaves `C:`, which alone means the current folder of that drive. */
function withRoot(base: string): string {
  return /^[a-z]:$/i.test(base) ? `${base}/` : base;
}

function toSlashes(path: string): string {
  return path.replaceAll(sep, '/');
}
