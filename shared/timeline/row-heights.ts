interface Keyed {
  key: string;
}

/** A step on one line, which most rows are. */
const USUAL_ROW_PX = 37;

/** The rows to draw, and the room that stands in for the others. */
export interface Slice {
  from: number;
  to: number;
  abovePx: number;
  belowPx: number;
}

/** Where a list's rows are, from the heights of those that have been drawn and a guess for the rest. */
export class RowHeights {
  #heightsPx = new Map<string, number>();

  set(key: string, heightPx: number): void {
    this.#heightsPx.set(key, heightPx);
  }

  /** A list that follows an agent for weeks must not remember every row that it has shown. */
  keepOnly(rows: readonly Keyed[]): void {
    if (this.#heightsPx.size <= rows.length) return;
    const keys = new Set(rows.map(({ key }) => key));
    this.#heightsPx = new Map([...this.#heightsPx].filter(([key]) => keys.has(key)));
  }

  topOf(rows: readonly Keyed[], index: number): number {
    return rows.slice(0, index).reduce((topPx, row) => topPx + this.#of(row), 0);
  }

  /** The row that reaches past this offset, or the last. */
  indexAt(rows: readonly Keyed[], offsetPx: number): number {
    let bottomPx = 0;
    const index = rows.findIndex((row) => (bottomPx += this.#of(row)) > offsetPx);
    return index === -1 ? rows.length - 1 : index;
  }

  slice(rows: readonly Keyed[], from: number, to: number): Slice {
    return { from, to, abovePx: this.topOf(rows, from), belowPx: this.topOf(rows, rows.length) - this.topOf(rows, to) };
  }

  #of({ key }: Keyed): number {
    return this.#heightsPx.get(key) ?? USUAL_ROW_PX;
  }
}
