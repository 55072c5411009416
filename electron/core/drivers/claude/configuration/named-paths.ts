import { posix } from 'node:path';

const SCRIPT_EXTENSIONS = 'sh|bash|zsh|[mc]?js|ts|py|rb|pl|ps1|cmd|bat|exe';
export const SCRIPT = new RegExp(String.raw`\.(${SCRIPT_EXTENSIONS})$`, 'i');
/** A path in `.claude/`, and the interpreter in front of it, if any. */
const NAMED_PATH =
  /((?<![\w.-])(?:(?:ba|z)?sh|source|\.|node|python3?|ruby|perl) \S{0,80}?)?(\.claude\/[\p{L}\p{M}\w@./-]*[\p{L}\p{M}\w])/gu;
/** With a space or a backslash in it, a path has no sure end, so it counts only up to a script's extension. */
const NAMED_SCRIPT = new RegExp(
  String.raw`\.claude[/\\](?:(?!\.claude[/\\])[^"'\n;|&<>]){1,200}?\.(?:${SCRIPT_EXTENSIONS})\b`,
  'gi',
);

/** The paths in `.claude/` that a command, a settings file or a skill names. */
export function pathsNamedIn(text: string): { path: string; isInterpreted: boolean }[] {
  const plain = [...text.matchAll(NAMED_PATH)].map(([, interpreter, path = '']) => ({
    path,
    isInterpreted: interpreter !== undefined,
  }));
  const spaced = (text.match(NAMED_SCRIPT) ?? []).map((path) => ({
    path: path.replace(/\\+ /g, ' ').replace(/\\+/g, '/'),
    isInterpreted: false,
  }));
  return [...plain, ...spaced]
    .map((named) => ({ ...named, path: posix.normalize(named.path) }))
    .filter(({ path }) => path.startsWith('.claude/'));
}
