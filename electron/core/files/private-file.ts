import type { Hunk } from '../../../shared/events.ts';
import { MASK } from '../../../shared/mcp/secrets.ts';

/** A line of a key in base64 may end in `=` too. */
const VARIABLE_NAME = /^(export )?[A-Z][A-Z\d_]{0,40}=(?=[^=\s])/;

/** By its name alone, so that it holds in a folder with no repository too. */
export function isEnvFile(path: string): boolean {
  const name = path.split(/[/\\]/).at(-1) ?? '';
  return /^\.env(rc$|\.|$)|\.env$/.test(name) && !/example|sample|template/.test(name);
}

/** Leaves the number of lines, and the names of variables. */
export function maskLines(text: string): string {
  return text.replaceAll(/[^\r\n]+/g, (line) => (VARIABLE_NAME.exec(line)?.[0] ?? '') + MASK);
}

/** Only the lines that start with one of `signs`. */
export function maskHunks(hunks: Hunk[], signs = ' -+'): Hunk[] {
  const mask = (line: string): string =>
    signs.includes(line.charAt(0)) ? line.charAt(0) + maskLines(line.slice(1)) : line;
  return hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(mask) }));
}
