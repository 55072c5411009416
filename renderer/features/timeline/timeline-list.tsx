import { ArrowDown } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import type { Row } from '../../../shared/timeline/rows.ts';
import { loadEarlier, loadLater, NO_FILTER, setFilter, showLatest } from '../../state/timeline-feed.ts';
import { TIMELINE_LIST_ID } from '../../state/timeline-view.ts';
import { useTimeline } from '../../state/timeline.ts';
import { Button } from '../../ui/button.tsx';
import { followEnd } from './follow-end.ts';
import { TimelineRow } from './timeline-row.tsx';

/** Rendered beyond each edge, so that scrolling shows no blank. */
const OVERSCAN_PX = 400;
/** A step on one line, which most rows are. */
const USUAL_ROW_PX = 37;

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
        id={TIMELINE_LIST_ID}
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

function startingPlace(): { index: number | 'LAST'; align: 'start' | 'center' | 'end' } {
  const { rows, landing } = useTimeline.getState();
  const { entryId, rowKey } = landing;
  if (entryId === null) return { index: 'LAST', align: 'end' };
  const sought = rows.findIndex(({ key }) => key === rowKey);
  if (sought !== -1) return { index: sought, align: 'center' };
  const index = rows.findIndex((row) => (row.type === 'quiet' ? row.item.lastId : row.entryId) >= entryId);
  return { index: index === -1 ? 'LAST' : index, align: 'start' };
}
