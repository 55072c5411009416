import { win32 } from 'node:path';
import { parseShellCommand, type ShellPart } from './shell-parts.ts';

const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh']);
/** Programs that start the program named among their arguments. */
const LAUNCHERS = new Set(
  'sudo doas env command builtin exec nohup setsid nice time timeout stdbuf xargs find watch'.split(' '),
);
/** A launcher's own options are few; the bound keeps a long command line from costing quadratic time. */
const MAX_LAUNCHER_WORDS = 32;
const MAX_SHELL_NESTING = 4;

/** The part as a rule that forbids should see it: `sudo /bin/rm x` and `sh -c 'rm x'` are both `rm x`. */
export function disguisesOf({ words }: ShellPart, nesting = 0): string[] {
  const program = programName(words[0] ?? '');
  const starts = LAUNCHERS.has(program) ? words.slice(0, MAX_LAUNCHER_WORDS).map((_, index) => index) : [0];
  const commands = starts.map((start) => {
    const [path = '', ...args] = words.slice(start);
    return { path, name: programName(path), args };
  });
  // Only the first: what follows it is its script.
  const script = commands.map(({ name, args }) => inlineScript(name, args)).find((found) => found !== undefined);
  const inner = script !== undefined && nesting < MAX_SHELL_NESTING ? parseShellCommand(script).parts : [];
  return [
    ...commands.flatMap(({ path, name, args }) =>
      [...new Set([path, win32.basename(path), name])].map((form) => [form, ...args].join(' ')),
    ),
    ...inner.flatMap((part) => disguisesOf(part, nesting + 1)),
  ];
}

/** The programs of a command, those of an inline script included, and whether it may start others too. */
export function programsOf(source: string, nesting = 0): { names: string[]; mayStartOthers: boolean } {
  const { parts, hidesPrograms } = parseShellCommand(source);
  const found = parts.map(({ words: [path = '', ...args] }) => {
    const script = inlineScript(programName(path), args);
    if (script === undefined || nesting === MAX_SHELL_NESTING)
      return { names: [path], mayStartOthers: script !== undefined || LAUNCHERS.has(programName(path)) };
    const inner = programsOf(script, nesting + 1);
    return { ...inner, names: [path, ...inner.names] };
  });
  return {
    names: [...new Set(found.flatMap(({ names }) => names))],
    mayStartOthers: hidesPrograms || found.some(({ mayStartOthers }) => mayStartOthers),
  };
}

/** macOS and Windows find `RM` and `rm.exe` too. */
function programName(path: string): string {
  return win32
    .basename(path)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, '');
}

function inlineScript(program: string, args: string[]): string | undefined {
  if (program === 'eval') return args.join(' ');
  const flag = SHELLS.has(program) ? args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg)) : -1;
  return flag === -1 ? undefined : args[flag + 1];
}
