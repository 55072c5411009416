import { RowHeights, type Slice } from '../../../shared/timeline/row-heights.ts';
import type { Row } from '../../../shared/timeline/rows.ts';
import { changeTimeline, useTimeline } from '../../state/timeline.ts';

/** Drawn beyond each edge, so that scrolling shows no blank. */
const OVERSCAN_PX = 400;
const KEPT_PX = 600;
/** Until the list has been laid out. Drawing too few rows at first costs less than drawing too many. */
const FIRST_VIEW_PX = 400;
/** A reader who scrolls down to this close to the end has reached it, though it moves on as they come. */
const NEAR_END_PX = 40;

/** The row that the view is held to. It is found by its key, or by its place in the history once the key has gone. */
interface Anchor {
  key: string | undefined;
  place: number;
  /** How far the view's top is below the row's. */
  offsetPx: number;
}

/**
 * Decides which of the timeline's rows are drawn, and holds the view still as rows come, go and are measured. It lands
 * in the frame that mounts it, where a general virtual list scrolls, measures and tries again on timers.
 */
export class RowWindow {
  readonly #heights = new RowHeights();
  #anchor: Anchor;
  #wantsCentre: boolean;
  #viewPx = FIRST_VIEW_PX;
  #overscanPx = 0;
  /** What the page has now, and where its scroll position was when last seen. */
  #drawn: { rows: Row[]; firstIndex: number; slice: Slice; scrollTopPx: number } | null = null;

  constructor(index: number, align: 'top' | 'centre') {
    const { rows, firstIndex } = useTimeline.getState();
    this.#anchor = { key: rows[index]?.key, place: firstIndex + index, offsetPx: 0 };
    this.#wantsCentre = align === 'centre';
  }

  slice(rows: Row[], firstIndex: number): Slice {
    const topPx = this.#wantedTopPx(rows, firstIndex);
    const reach = (marginPx: number): [number, number] => [
      this.#heights.indexAt(rows, topPx - marginPx),
      this.#heights.indexAt(rows, topPx + this.#viewPx + marginPx) + 1,
    ];
    const [from, to] = reach(this.#overscanPx);
    if (this.#drawn === null) return this.#heights.slice(rows, from, to);
    // A row stays until it is well out of reach, so that a small move back does not draw it again.
    const [keptFrom, keptTo] = reach(KEPT_PX);
    const { slice } = this.#drawn;
    const shift = this.#drawn.firstIndex - firstIndex;
    const isFar = slice.from + shift >= keptTo || slice.to + shift <= keptFrom;
    if (isFar) return this.#heights.slice(rows, from, to);
    return this.#heights.slice(
      rows,
      Math.min(from, Math.max(keptFrom, slice.from + shift)),
      Math.max(to, Math.min(keptTo, slice.to + shift)),
    );
  }

  /** Call it once the rows of `slice` are in the page. */
  drew(rows: Row[], firstIndex: number, slice: Slice): void {
    this.#drawn = { rows, firstIndex, slice, scrollTopPx: this.#drawn?.scrollTopPx ?? 0 };
    this.#heights.keepOnly(rows);
  }

  widen(): void {
    this.#overscanPx = OVERSCAN_PX;
  }

  /** After any scrolling or change of size. True if other rows should now be drawn. */
  settle(scroller: HTMLElement, body: HTMLElement): boolean {
    if (this.#drawn === null) return false;
    const { rows, firstIndex, slice, scrollTopPx } = this.#drawn;
    this.#viewPx = scroller.clientHeight;
    for (const [index, { key }] of rows.slice(slice.from, slice.to).entries()) {
      this.#heights.set(key, body.children[index]?.getBoundingClientRect().height ?? 0);
    }
    if (this.#wantsCentre) this.#centre(rows, firstIndex);

    // The browser also moves the position when the content has become too short for it. That is not the reader.
    const leftPx = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
    const movedPx = leftPx < 1 && scroller.scrollTop < scrollTopPx ? 0 : scroller.scrollTop - scrollTopPx;
    const topPx = this.#clamp(rows, this.#wantedTopPx(rows, firstIndex) + movedPx);
    if (movedPx !== 0 || useTimeline.getState().isFollowing) this.#holdTo(rows, firstIndex, topPx, slice);
    const isLatest = useTimeline.getState().slice?.hasLater === false;
    if (movedPx < 0) setFollowing(false);
    else if (movedPx > 0 && isLatest && leftPx < NEAR_END_PX) setFollowing(true);
    if (Math.abs(scroller.scrollTop - topPx) >= 1) scroller.scrollTop = topPx;
    this.#drawn.scrollTopPx = scroller.scrollTop;

    const { from, to } = this.slice(rows, firstIndex);
    if (from !== slice.from || to !== slice.to) return true;
    if (isLatest && movedPx === 0 && this.#clamp(rows, Infinity) - topPx < 1) setFollowing(true);
    return false;
  }

  #wantedTopPx(rows: Row[], firstIndex: number): number {
    if (useTimeline.getState().isFollowing) return this.#clamp(rows, Infinity);
    return this.#clamp(rows, this.#heights.topOf(rows, this.#anchorIndex(rows, firstIndex)) + this.#anchor.offsetPx);
  }

  #clamp(rows: Row[], topPx: number): number {
    return Math.max(0, Math.min(topPx, this.#heights.topOf(rows, rows.length) - this.#viewPx));
  }

  #anchorIndex(rows: Row[], firstIndex: number): number {
    const index = rows.findIndex(({ key }) => key === this.#anchor.key);
    return index === -1 ? Math.max(0, this.#anchor.place - firstIndex) : index;
  }

  #holdTo(rows: Row[], firstIndex: number, topPx: number, drawn: Slice): void {
    const top = this.#heights.indexAt(rows, topPx);
    const bottom = this.#heights.indexAt(rows, topPx + this.#viewPx);
    // Where scrolling has outrun the drawing, the top rows' heights are guesses, and would move all below once known.
    const index = drawn.from > top && drawn.from <= bottom ? drawn.from : top;
    this.#anchor = {
      key: rows[index]?.key,
      place: firstIndex + index,
      offsetPx: topPx - this.#heights.topOf(rows, index),
    };
  }

  #centre(rows: Row[], firstIndex: number): void {
    const index = this.#anchorIndex(rows, firstIndex);
    const rowPx = this.#heights.topOf(rows, index + 1) - this.#heights.topOf(rows, index);
    this.#anchor.offsetPx = Math.min(0, (rowPx - this.#viewPx) / 2);
    this.#wantsCentre = false;
  }
}

function setFollowing(isFollowing: boolean): void {
  if (useTimeline.getState().isFollowing !== isFollowing) changeTimeline({ isFollowing });
}
