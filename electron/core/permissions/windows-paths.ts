import { sep } from 'node:path';

const IS_WINDOWS = sep === '\\';
/** A device path, and a drive as Git Bash writes it. */
const OTHER_ROOT = /^([/\\]{2}[?.]|\/[a-z])([/\\]|$)/i;
/** A stream, as in `.env::$DATA`, and a last dot or space in a name, which Windows may drop. */
const OTHER_NAME = /(?<!^[a-z]):|[. ](?<!(?:^|[/\\])\.\.?)(?:[/\\]|$)/i;

/** Whether this may be a second spelling of a file, by which it would get past a rule. */
export function isWindowsAlias(path: string): boolean {
  return IS_WINDOWS && (OTHER_ROOT.test(path) || OTHER_NAME.test(path));
}

/**
 * With `/` between its steps. On Windows a backslash is one too, unless it escapes a bracket or the like in a pattern
 * that has slashes, as "Always allow" saves it. Claude Code's own rules start an absolute path with `//`, as in `//c/`.
 */
export function withSlashes(pattern: string): string {
  if (!IS_WINDOWS) return pattern.replace(/^\/\//, '/');
  const separator = pattern.includes('/') ? /\\(?![[\]{}()!+@])/g : /\\/g;
  return pattern.replace(/^\/\/([a-z]):?(\/|$)/i, '$1:/').replace(separator, '/');
}
