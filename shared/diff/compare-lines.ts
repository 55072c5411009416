import { diffArrays } from 'diff';
import type { Hunk } from '../events.ts';

/** Past this, all between the first and the last difference is shown as replaced, so that the window stays quick. */
const TIMEOUT_MS = 200;

/** Old lines that new ones took the place of. It counts from 0, and leaves out each `to`. One side may be empty. */
export interface Block {
  oldFrom: number;
  oldTo: number;
  newFrom: number;
  newTo: number;
}

/** Each with its ending, since a change of that is a change. */
export function linesOf(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/);
}

export function compareLines(oldLines: string[], newLines: string[]): Block[] {
  const blocks: Block[] = [];
  let [oldFrom, newFrom] = [0, 0];
  for (const [oldTo, newTo] of [...keptLines(oldLines, newLines), [oldLines.length, newLines.length] as const]) {
    if (oldTo > oldFrom || newTo > newFrom) blocks.push({ oldFrom, oldTo, newFrom, newTo });
    [oldFrom, newFrom] = [oldTo + 1, newTo + 1];
  }
  return blocks;
}

/** For texts that were compared elsewhere. */
export function blocksOfHunks(hunks: Hunk[]): Block[] {
  const blocks: Block[] = [];
  for (const { oldStart, newStart, lines } of hunks) {
    let [oldAt, newAt] = [Math.max(0, oldStart - 1), Math.max(0, newStart - 1)];
    let open: Block | null = null;
    for (const sign of lines.map((line) => line[0]).filter((first) => first !== '\\')) {
      if (sign === ' ') open = null;
      else if (!open) blocks.push((open = { oldFrom: oldAt, oldTo: oldAt, newFrom: newAt, newTo: newAt }));
      if (sign !== '+') oldAt++;
      if (sign !== '-') newAt++;
      if (open) [open.oldTo, open.newTo] = [oldAt, newAt];
    }
  }
  return blocks;
}

/** Where each line that stayed is in the old text and in the new. */
function keptLines(oldLines: string[], newLines: string[]): (readonly [number, number])[] {
  // The time that a comparison takes grows with the square of the changes, and most changed lines are on one side only.
  const [olds, news] = [placesOfShared(oldLines, newLines), placesOfShared(newLines, oldLines)];
  const [oldShared, newShared] = [olds.map((at) => oldLines[at]), news.map((at) => newLines[at])];
  const parts = diffArrays(oldShared, newShared, { timeout: TIMEOUT_MS }) ?? sameEnds(oldShared, newShared);
  const kept: (readonly [number, number])[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of parts) {
    for (let step = 0; !added && !removed && step < count; step++) {
      kept.push([olds[oldAt + step] ?? 0, news[newAt + step] ?? 0]);
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return kept;
}

function placesOfShared(lines: string[], others: string[]): number[] {
  const known = new Set(others);
  return lines.flatMap((line, at) => (known.has(line) ? [at] : []));
}

function sameEnds(olds: unknown[], news: unknown[]): { added?: boolean; removed?: boolean; count: number }[] {
  const most = Math.min(olds.length, news.length);
  let [start, end] = [0, 0];
  while (start < most && olds[start] === news[start]) start++;
  while (start + end < most && olds.at(-1 - end) === news.at(-1 - end)) end++;
  return [
    { count: start },
    { removed: true, count: olds.length - start - end },
    { added: true, count: news.length - start - end },
    { count: end },
  ];
}
