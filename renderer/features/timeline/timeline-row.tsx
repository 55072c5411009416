import { ChevronsUp } from 'lucide-react';
import { memo, type ReactElement, type ReactNode } from 'react';
import { shallow } from 'zustand/shallow';
import type { CardRow, Row } from '../../../shared/timeline/rows.ts';
import { loadEarlierEvents } from '../../state/timeline-feed.ts';
import { useTimeline } from '../../state/timeline.ts';
import { Button } from '../../ui/button.tsx';
import { ApprovalRequest } from '../approvals/approval-request.tsx';
import { RemediesFor, StopRow } from '../sandbox/stops.tsx';
import { CallRow } from './call-row.tsx';
import { EventRow, LiveRow } from './event-row.tsx';
import { LineRow, QuietRow } from './line-rows.tsx';
import { EndingRow, HeadRow } from './turn-rows.tsx';

const INDENT_PX = 20;

interface RowProps {
  row: Row;
  folder: string;
}

/** A running turn's rows are made anew for each event, but their fields stay the same until they really change. */
export const TimelineRow = memo(
  function TimelineRow({ row, folder }: RowProps) {
    return (
      <div data-entry={row.entryId} data-row={row.type} className="mx-auto max-w-300 pr-3.5 pl-6">
        {row.type === 'quiet' ? (
          <QuietRow row={row} />
        ) : row.type === 'line' ? (
          <LineRow entry={row.entry} />
        ) : (
          <CardSlice row={row} folder={folder} />
        )}
      </div>
    );
  },
  (before, after) => before.folder === after.folder && shallow(before.row, after.row),
);

/** Draws this row's part of its turn's card. */
function CardSlice({ row, folder }: { row: CardRow; folder: string }): ReactElement {
  const isFirst = row.type === 'head';
  const depth = 'depth' in row ? row.depth : 0;
  const isLanding = useTimeline(({ landing }) => landing.rowKey === row.key);
  const isSought = useTimeline(({ filter }) => row.type === 'call' && filter?.tool === row.call.tool);
  const tint = isLanding ? 'animate-landing' : isSought ? 'bg-accent/6' : '';
  const edges = `${isFirst ? 'rounded-t-lg border-t' : ''} ${row.isLast ? 'rounded-b-lg border-b' : ''}`;
  return (
    <div className={`${isFirst ? 'pt-1' : ''} ${row.isLast ? 'pb-1' : ''}`}>
      <div className={`overflow-clip border-x bg-card ${edges} ${row.needsUser ? 'border-warn-mark/60' : ''}`}>
        <div
          className={`${depth > 0 ? 'border-l-2' : isFirst ? '' : 'border-t'} ${tint}`}
          style={{ marginLeft: depth * INDENT_PX }}
        >
          {cardContent(row, folder)}
        </div>
      </div>
    </div>
  );
}

function cardContent(row: CardRow, folder: string): ReactNode {
  switch (row.type) {
    case 'head':
      return <HeadRow row={row} />;
    case 'earlier':
      return (
        <Button
          small
          variant="ghost"
          icon={ChevronsUp}
          className="m-1.5"
          onClick={() => loadEarlierEvents(row.entryId, row.beforeSeq)}
        >
          Show earlier steps
        </Button>
      );
    case 'later':
      return <p className="px-3.5 py-2 text-muted">Loading later steps…</p>;
    case 'call':
      return <CallRow row={row} folder={folder} />;
    case 'event':
      return row.event.type === 'notice' && row.event.stop ? (
        <StopRow stop={row.event.stop} />
      ) : (
        <EventRow row={row} folder={folder} />
      );
    case 'live':
      return <LiveRow />;
    case 'approval':
      return <ApprovalRequest approval={row.approval} />;
    case 'ending':
      return (
        <>
          <EndingRow entry={row.entry} />
          <RemediesFor agentId={row.entry.agentId} reason={row.entry.reason ?? ''} className="px-3.5 pb-2" />
        </>
      );
  }
}
