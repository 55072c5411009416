import { ArrowDown } from 'lucide-react';
import { memo, type ReactElement, useEffect, useLayoutEffect, useReducer, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import {
  loadEarlier,
  loadLater,
  loadLaterEvents,
  NO_FILTER,
  setFilter,
  showLatest,
} from '../../state/timeline-feed.ts';
import { TIMELINE_LIST_ID } from '../../state/timeline-view.ts';
import { useTimeline } from '../../state/timeline.ts';
import { Button } from '../../ui/button.tsx';
import { RowWindow } from './row-window.ts';
import { TimelineRow } from './timeline-row.tsx';

/** The first frame has only the rows in view. By then it has been painted. */
const WIDEN_AFTER_MS = 100;

/** Starts at the store's landing, and is mounted afresh for each new one. Each render forces a layout. */
export const TimelineList = memo(function TimelineList({ folder }: { folder: string }) {
  const rows = useTimeline((timeline) => timeline.rows);
  const firstIndex = useTimeline((timeline) => timeline.firstIndex);
  const isFollowing = useTimeline((timeline) => timeline.isFollowing);
  const [rowWindow] = useState(startAtLanding);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const scroller = useRef<HTMLDivElement>(null);
  const body = useRef<HTMLDivElement>(null);
  const slice = rowWindow.slice(rows, firstIndex);

  useLayoutEffect(() => {
    rowWindow.drew(rows, firstIndex, slice);
    if (scroller.current && body.current && rowWindow.settle(scroller.current, body.current)) redraw();
  });
  useEffect(() => {
    const cut = rows.slice(slice.from, slice.to).find((row) => row.type === 'later');
    if (cut) void loadLaterEvents(cut.entryId, cut.afterSeq);
    if (slice.from === 0) void loadEarlier();
    if (slice.to === rows.length) void loadLater();
  });
  useEffect(() => {
    if (scroller.current && body.current) return watchView(rowWindow, scroller.current, body.current, redraw);
  }, [rowWindow]);

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        id={TIMELINE_LIST_ID}
        role="region"
        aria-label="Timeline"
        tabIndex={0}
        // A layer of its own scrolls without being painted again, and an opaque one keeps its text as sharp.
        className="absolute inset-0 overflow-y-auto bg-page bg-local will-change-scroll -outline-offset-2 contain-strict [overflow-anchor:none] [scrollbar-gutter:stable]"
      >
        <div style={{ paddingTop: slice.abovePx, paddingBottom: slice.belowPx }}>
          <div ref={body}>
            {rows.slice(slice.from, slice.to).map((row) => (
              <TimelineRow key={row.key} row={row} folder={folder} />
            ))}
          </div>
        </div>
      </div>
      <div className="pointer-events-none absolute inset-x-4 top-0 h-1.5 bg-linear-to-b from-page" />
      {!isFollowing && <LatestButton />}
    </div>
  );
});

function watchView(rowWindow: RowWindow, scroller: HTMLElement, body: HTMLElement, redraw: () => void): () => void {
  const settle = (): void => {
    if (rowWindow.settle(scroller, body)) redraw();
  };
  // At once, or a long drag of the scroll bar would show a blank frame.
  const settleNow = (): void => flushSync(settle);
  const resizes = new ResizeObserver(settle);
  resizes.observe(scroller);
  resizes.observe(body);
  scroller.addEventListener('scroll', settleNow, { passive: true });
  const widening = setTimeout(() => {
    rowWindow.widen();
    settle();
  }, WIDEN_AFTER_MS);
  return () => {
    clearTimeout(widening);
    resizes.disconnect();
    scroller.removeEventListener('scroll', settleNow);
  };
}

function LatestButton(): ReactElement {
  const isAsking = useTimeline(({ view, agentId }) =>
    view.approvals.some((approval) => approval.agentId === agentId && !approval.expired),
  );
  return (
    <Button
      icon={ArrowDown}
      variant={isAsking ? 'primary' : 'plain'}
      className="absolute bottom-2 left-1/2 -translate-x-1/2 rounded-full! shadow-float"
      onClick={() => (isAsking ? setFilter(NO_FILTER) : showLatest())}
    >
      {isAsking ? 'Jump to the question' : 'Jump to latest'}
    </Button>
  );
}

function startAtLanding(): RowWindow {
  const { rows, landing } = useTimeline.getState();
  const { entryId, rowKey } = landing;
  const sought = rows.findIndex(({ key }) => key === rowKey);
  if (sought !== -1) return new RowWindow(sought, 'centre');
  const index = rows.findIndex(
    (row) => (row.type === 'quiet' ? row.item.lastId : row.entryId) >= (entryId ?? Infinity),
  );
  return new RowWindow(index === -1 ? rows.length - 1 : index, 'top');
}
