import { ArrowDown } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import type { Row } from '../../../shared/timeline/rows.ts';
import { loadEarlier, loadLater, showLatest } from '../../state/timeline-feed.ts';
import { useTimeline } from '../../state/timeline.ts';
import { Button } from '../../ui/button.tsx';
import { followEnd } from './follow-end.ts';
import { TimelineRow } from './timeline-row.tsx';

/** Rendered beyond each edge, so that scrolling shows no blank. */
const OVERSCAN_PX = 400;
/** A step on one line, which most rows are. */
const USUAL_ROW_PX = 37;
const LIST_ID = 'timeline-list';

/** Starts at the store's landing, and is mounted afresh for each new one. */
export function TimelineList({ folder }: { folder: string }): ReactElement {
  const rows = useTimeline((timeline) => timeline.rows);
  const firstIndex = useTimeline((timeline) => timeline.firstIndex);
  const isFollowing = useTimeline((timeline) => timeline.isFollowing);
  const [start] = useState(startingPlace);
  const [follower] = useState(followEnd);

  return (
    <div className="relative min-h-0 flex-1">
      <Virtuoso
        id={LIST_ID}
        role="region"
        aria-label="Timeline"
        className="mask-t-from-[calc(100%-6px)] -outline-offset-2 [scrollbar-gutter:stable]"
        data={rows}
        firstItemIndex={firstIndex}
        initialTopMostItemIndex={start}
        defaultItemHeight={USUAL_ROW_PX}
        increaseViewportBy={OVERSCAN_PX}
        computeItemKey={(_index, row) => row.key}
        itemContent={(_index, row: Row) => <TimelineRow row={row} folder={folder} />}
        startReached={() => void loadEarlier()}
        endReached={() => void loadLater()}
        scrollerRef={follower.attach}
        totalListHeightChanged={follower.keepUp}
      />
      {!isFollowing && <LatestButton />}
    </div>
  );
}

function LatestButton(): ReactElement {
  const isAsking = useTimeline(({ view, agentId }) => view.approvals.some((approval) => approval.agentId === agentId));
  return (
    <Button
      icon={ArrowDown}
      variant={isAsking ? 'primary' : 'plain'}
      className="absolute bottom-2 left-1/2 -translate-x-1/2 rounded-full! shadow-float"
      onClick={showLatest}
    >
      {isAsking ? 'Jump to the question' : 'Jump to latest'}
    </Button>
  );
}

function startingPlace(): { index: number | 'LAST'; align: 'start' | 'end' } {
  const { rows, landing } = useTimeline.getState();
  const { entryId } = landing;
  if (entryId === null) return { index: 'LAST', align: 'end' };
  const index = rows.findIndex((row) => (row.type === 'quiet' ? row.item.lastId : row.entryId) >= entryId);
  return { index: index === -1 ? 'LAST' : index, align: 'start' };
}

/** The entry of the first row that can be seen. */
export function entryAtTop(): number | null {
  const list = document.getElementById(LIST_ID);
  const topPx = list?.getBoundingClientRect().top ?? 0;
  const rows = [...(list?.querySelectorAll<HTMLElement>('[data-entry]') ?? [])];
  const first = rows.find((row) => row.getBoundingClientRect().bottom > topPx + 1);
  return first ? Number(first.dataset.entry) : null;
}
