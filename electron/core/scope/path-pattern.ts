import { join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { absolutePath, isInside, realPath } from './real-path.ts';

/** A pattern split into the folder or file that it names outright and the glob below that. */
export interface PathPattern {
  base: string;
  glob: string;
}

/** Relative to the agent's folder, unless it starts with `/`, `//` or `~`. */
export function readPathPattern(pattern: string, realFolder: string): PathPattern {
  const { base, glob } = picomatch.scan(pattern.replace(/^\/\//, '/'), { nonegate: true });
  const named = absolutePath(base.replace(/\\(\W)/g, '$1'), realFolder);
  // Links inside the folder are not followed: the agent may have made them.
  return { base: isInside(realFolder, named) ? named : realPath(named), glob };
}

/** All that a person could have meant by a pattern that forbids, Claude Code's own readings included. */
export function widenPathPattern(pattern: string, realFolder: string): PathPattern[] {
  const asWritten = readPathPattern(pattern, realFolder);
  const readings = [asWritten, { ...asWritten, base: realPath(asWritten.base) }];
  if (/^\/[^/]/.test(pattern)) readings.push(readPathPattern(`.${pattern}`, realFolder));
  if (!pattern.includes('/')) readings.push({ base: realFolder, glob: `**/${pattern}` });
  return readings;
}

/** A pattern that matches a folder matches all that is in it. */
export function matchesPath({ base, glob }: PathPattern, path: string, options = { nocase: false }): boolean {
  const fold = (text: string): string => (options.nocase ? text.toLowerCase() : text);
  if (!isInside(fold(base), fold(path))) return false;
  if (glob === '' || glob === '**') return true;
  const below = toSlashes(relative(fold(base), fold(path)));
  const globs = glob.endsWith('*') ? [glob] : [glob, `${glob}/**`];
  return below !== '' && picomatch.isMatch(below, globs, { ...options, dot: true });
}

/** The pattern that matches this path and nothing beside it. */
export function patternFor(real: string, realFolder: string): string {
  const shown = isInside(realFolder, real) ? `./${toSlashes(relative(realFolder, real))}` : toSlashes(resolve(real));
  return shown.replace(/[*?[\]{}()!+@|]/g, '\\$&');
}

/** Where Glob really looks: its pattern may be absolute. */
export function globRoot(searchRoot: string, pattern: string): string {
  const { base, glob } = picomatch.scan(pattern.trim());
  const root = absolutePath(base, searchRoot);
  const climbs = glob.split('/').filter((step) => step.includes('..'));
  return join(root, ...climbs.map(() => '..'));
}

function toSlashes(path: string): string {
  return path.replaceAll(sep, '/');
}
