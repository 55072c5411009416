import { ansiSpans } from './ansi-spans.ts';

/** What npm, pnpm and Yarn print before a script: its name and its command. */
const BANNER = /^(> |\$ |yarn run v)/;
const FAILURE = /\b(fail(s|ed|ure)?|not ok|panic(ked)?|fatal)\b|(error|exception)\b|^\s*[✖✗×●]/i;
/** A test that passed may have any name, and a package manager only repeats that its script failed. */
const NO_FAILURE = /^\s*([✓✔√] |ok \d|PASS|# Subtest|npm (error|ERR!|warn))|\bPASSED\b|\b0 (fail|error)|\bfail 0/i;

/** A command's output from where it gets to the point. Of one that failed, that is its first sign of failure. */
export function tellingPart(output: string, hasFailed: boolean, shownLines: number): string {
  const all = output.split('\n').filter((line) => line.trim() !== '');
  const exitCode = hasFailed && /^Exit code \d+$/.test(all[0] ?? '') ? all.splice(0, 1) : [];
  const afterBanner = all.findIndex((line) => !BANNER.test(plain(line)));
  const lines = all.slice(Math.max(0, afterBanner));
  if (!hasFailed) return lines.join('\n');
  const failure = lines.findIndex((line) => FAILURE.test(plain(line)) && !NO_FAILURE.test(plain(line)));
  // A program that does not say "error" still says last why it gave up.
  const start = Math.min(failure === -1 ? Infinity : failure, lines.length - shownLines + exitCode.length);
  return [...exitCode, ...lines.slice(Math.max(0, start))].join('\n');
}

function plain(line: string): string {
  return line.includes('\x1b')
    ? ansiSpans(line)
        .map(({ text }) => text)
        .join('')
    : line;
}
