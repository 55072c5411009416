import type { Hunk } from '../events.ts';

export interface DiffLine {
  /** A `gap` stands between two hunks. */
  sign: '+' | '-' | ' ' | 'gap';
  /** In the old text for a removed line, and otherwise in the new. */
  number: number | null;
  text: string;
}

export function diffLines(hunks: Hunk[]): DiffLine[] {
  const lines: DiffLine[] = [];
  for (const hunk of hunks) {
    if (lines.length > 0) lines.push({ sign: 'gap', number: null, text: '' });
    let { oldStart: oldNumber, newStart: newNumber } = hunk;
    for (const line of hunk.lines) {
      const sign = line[0];
      // What is left is "\ No newline at end of file", which is no line of either text.
      if (sign !== '+' && sign !== '-' && sign !== ' ') continue;
      lines.push({ sign, number: sign === '-' ? oldNumber : newNumber, text: line.slice(1) });
      if (sign !== '+') oldNumber += 1;
      if (sign !== '-') newNumber += 1;
    }
  }
  return lines;
}

/** `+3 -1`. */
export function diffSize(hunks: Hunk[]): string {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const count = (sign: string): string => sign + String(lines.filter((line) => line.startsWith(sign)).length);
  return `${count('+')} ${count('-')}`;
}
