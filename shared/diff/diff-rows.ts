import type { Block } from './compare-lines.ts';

const CONTEXT_LINES = 3;
/** Fewer are quicker to read than to unfold. */
const MIN_FOLDED_LINES = 4;
const MAX_COUNTERPARTS = 6;

/** One line of a unified diff. */
export interface DiffRow {
  /** Without its ending. */
  text: string;
  /** From 1. An added line has no old number, and a removed one no new. */
  oldNumber: number | null;
  newNumber: number | null;
  /** Of a changed line: the lines on the other side of which it may be an edit. */
  counterparts: string[];
}

/** Unchanged rows that are far from any change. `last` is one of them. */
export interface Fold {
  first: DiffRow;
  last: DiffRow;
  count: number;
}

export function diffRows(oldLines: string[], newLines: string[], blocks: Block[]): DiffRow[] {
  const [olds, news] = [oldLines.map(withoutEnding), newLines.map(withoutEnding)];
  const rows: DiffRow[] = [];
  let [oldCount, newCount] = [0, 0];
  function keepUpTo(newEnd: number): void {
    for (const text of news.slice(newCount, newEnd)) {
      rows.push({ text, oldNumber: ++oldCount, newNumber: ++newCount, counterparts: [] });
    }
  }
  for (const { oldFrom, oldTo, newFrom, newTo } of blocks) {
    keepUpTo(newFrom);
    const [removed, added] = [olds.slice(oldFrom, oldTo), news.slice(newFrom, newTo)];
    for (const [at, text] of removed.entries()) {
      rows.push({ text, oldNumber: ++oldCount, newNumber: null, counterparts: across(at, removed, added) });
    }
    for (const [at, text] of added.entries()) {
      rows.push({ text, oldNumber: null, newNumber: ++newCount, counterparts: across(at, added, removed) });
    }
  }
  keepUpTo(news.length);
  return rows;
}

export function signOf({ oldNumber, newNumber }: DiffRow): '+' | '-' | ' ' {
  return oldNumber === null ? '+' : newNumber === null ? '-' : ' ';
}

/** The index of the first row of each run of changed ones. */
export function changeStarts(rows: DiffRow[]): number[] {
  const isChanged = (row: DiffRow | undefined): boolean => row !== undefined && signOf(row) !== ' ';
  return rows.flatMap((row, at) => (isChanged(row) && !isChanged(rows[at - 1]) ? [at] : []));
}

export function foldsOf(rows: DiffRow[]): Fold[] {
  const changed = rows.flatMap((row, at) => (signOf(row) === ' ' ? [] : [at]));
  const folds: Fold[] = [];
  let from = 0;
  for (const at of [...changed, rows.length + CONTEXT_LINES]) {
    const to = at - CONTEXT_LINES;
    const [first, last] = [rows[from], rows[to - 1]];
    if (first && last && to - from >= MIN_FOLDED_LINES) folds.push({ first, last, count: to - from });
    from = at + 1 + CONTEXT_LINES;
  }
  return folds;
}

/** Where one side is longer, a line may have moved by as much. */
function across(at: number, own: string[], others: string[]): string[] {
  const longerBy = others.length - own.length;
  const from = Math.max(0, at + Math.min(0, longerBy));
  return others.slice(from, Math.min(at + Math.max(0, longerBy) + 1, from + MAX_COUNTERPARTS));
}

function withoutEnding(line: string): string {
  return line.replace(/\r?\n$/, '');
}
