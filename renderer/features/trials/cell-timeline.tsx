import { type ReactElement, type ReactNode, useState } from 'react';
import type { CellAddress, TrialCall } from '../../../shared/api/trials.ts';
import { type Row, rowsOf } from '../../../shared/timeline/rows.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { Badge } from '../../ui/badge.tsx';
import { Loading } from '../../ui/loading.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { ShowMore, useShownCount } from '../../ui/show-more.tsx';
import { CallRow } from '../timeline/call-row.tsx';
import { EventRow } from '../timeline/event-row.tsx';
import { ToggleRow } from '../timeline/row-toggle.tsx';
import { EndingRow } from '../timeline/turn-rows.tsx';

const FIRST_ROWS = 100;
const INDENT_PX = 20;

interface CellTimelineProps {
  agentId: number;
  address: CellAddress;
  calls: TrialCall[];
  folder: string;
}

/** One run's steps, in the rows of the agent's own timeline. */
export function CellTimeline({ agentId, address, calls, folder }: CellTimelineProps): ReactElement {
  const { value: item, problem } = useQuery('trials.timeline', { agentId, ...address }, usePushCount('trial', agentId));
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());
  const [shown, showMore] = useShownCount(FIRST_ROWS);
  const toggle = (key: string): void => setToggled(toggled.symmetricDifference(new Set([key])));
  const rows = item ? rowsOf(item, { density: 'steps', toggled, approvals: [], liveEntryId: null }) : [];

  function contentOf(row: Row): ReactNode {
    if (row.type === 'event') return <EventRow row={row} folder={folder} />;
    if (row.type === 'ending') return <EndingRow entry={row.entry} />;
    if (row.type === 'earlier') return <p className="px-3.5 py-2 text-muted">Its earlier steps are left out.</p>;
    if (row.type === 'line') return <p className="px-3.5 py-2 text-muted">{row.entry.reason ?? 'It did not run.'}</p>;
    if (row.type !== 'call') return null;
    const call = calls.find(({ id }) => id === row.call.id);
    return (
      <CallRow row={row} folder={folder} marks={call && address.column !== 'record' && <CallMarks call={call} />} />
    );
  }

  if (!item && !problem) return <Loading what="the timeline" />;
  return (
    <section aria-label="Steps" tabIndex={0} className="min-h-0 flex-1 overflow-y-auto p-5 -outline-offset-2">
      {problem && <ProblemNotice problem={problem} />}
      <div className="mx-auto max-w-300 divide-y overflow-clip card empty:hidden">
        <ToggleRow value={toggle}>
          {rows.slice(0, shown).map(
            (row) =>
              row.type !== 'head' && (
                <div key={row.key} style={{ paddingLeft: 'depth' in row ? row.depth * INDENT_PX : 0 }}>
                  {contentOf(row)}
                </div>
              ),
          )}
        </ToggleRow>
      </div>
      <ShowMore left={rows.length - shown} noun="step" onClick={showMore} />
    </section>
  );
}

function CallMarks({ call: { answer, needsApproval } }: { call: TrialCall }): ReactElement {
  return (
    <>
      {needsApproval && <Badge tone="warn">Would ask you</Badge>}
      {answer === 'record' && (
        <Badge title="The real tick made the same call, and got this answer">From the record</Badge>
      )}
      {answer === 'stand-in' && (
        <Badge tone="warn" title="The real tick made no such call, so the answer is made up">
          Stand-in answer
        </Badge>
      )}
    </>
  );
}
