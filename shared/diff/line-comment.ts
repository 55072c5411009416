import { oneLine } from '../format.ts';
import type { DiffRow } from './diff-rows.ts';

const MAX_QUOTED_LENGTH = 300;

/** `line 12`, or `removed line 12`. */
export function lineName({ oldNumber, newNumber }: DiffRow): string {
  return newNumber === null ? `removed line ${String(oldNumber)}` : `line ${newNumber}`;
}

/** The message for the agent. It quotes the line, since the file may have changed since. */
export function commentMessage(path: string, row: DiffRow, comment: string): string {
  const quoted = `About ${path}, ${lineName(row)}:\n\n> ${oneLine(row.text, MAX_QUOTED_LENGTH)}`;
  // Claude Code attaches any `@path` in a message without asking, and the agent wrote both the name and the line.
  return `${quoted.replaceAll('@', '\\@')}\n\n${comment.trim()}`;
}
