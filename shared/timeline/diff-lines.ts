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
  const { added, removed } = countChanges(hunks);
  return `+${added} -${removed}`;
}

export function countChanges(hunks: Hunk[]): { added: number; removed: number } {
  let [added, removed] = [0, 0];
  for (const { lines, notKept } of hunks) {
    added += lines.filter((line) => line.startsWith('+')).length + (notKept?.added ?? 0);
    removed += lines.filter((line) => line.startsWith('-')).length + (notKept?.removed ?? 0);
  }
  return { added, removed };
}
