import { memo, type ReactElement } from 'react';
import type { Action, AgentStateName, AgentStatus } from '../../../shared/status.ts';
import { withoutMarks } from '../../../shared/timeline/cut-text.ts';
import { act, wordsFor } from '../../state/actions.ts';
import { openAgent, openEntry } from '../../state/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { UnreviewedLink } from '../changes/unreviewed-link.tsx';
import { SandboxMark } from '../sandbox/sandbox-mark.tsx';
import { ESTIMATE_HINT, formatCents, formatLimit } from '../status/spend-meter.tsx';
import { StateMark } from '../status/state-mark.tsx';
import { StatusLine } from '../status/status-line.tsx';
import { TickStrip } from '../status/tick-strip.tsx';

const STRIP_LENGTH = 60;

/** The one thing most likely wanted. Null opens the agent. */
const LIKELY_ACTION: Record<AgentStateName, Action | null> = {
  'needs-you': null,
  'taken-over': null,
  starting: null,
  working: 'interrupt',
  waiting: 'wake',
  parked: 'wake',
  held: 'resume',
  paused: 'resume',
  stopped: 'resume',
  done: null,
  unreachable: null,
};

interface FleetRowProps {
  status: AgentStatus;
  /** Undefined until it is known. */
  lastWork: { entryId: number; summary: string } | null | undefined;
}

export const FleetRow = memo(function FleetRow({ status, lastWork }: FleetRowProps) {
  const { id, name, state, spentTodayUsd, limitTodayUsd } = status;
  const action = LIKELY_ACTION[state];
  const open = (): void => {
    openAgent(id);
  };
  return (
    <li className="flex items-center gap-4 px-3.5 py-2.5">
      <button className="group flex w-36 shrink-0 items-center gap-3 rounded-sm text-left xl:w-54" onClick={open}>
        <StateMark state={state} />
        <span className="min-w-0">
          <span className="flex items-center gap-1.5">
            <span className="truncate font-semibold group-hover:underline">{name}</span>
            <SandboxMark status={status} />
          </span>
          <span className="block truncate text-muted tabular-nums">
            <StatusLine status={status} />
          </span>
        </span>
      </button>
      <div className="flex min-w-0 flex-1 gap-x-4 max-lg:flex-col lg:items-center">
        <div className="flex min-w-0 flex-1 items-center gap-2">
          <UnreviewedLink agentId={id} />
          {(lastWork || status.unreviewedTurns === 0) && <LastWork agentId={id} lastWork={lastWork} />}
        </div>
        <div className="flex shrink-0 lg:max-w-[48%]">
          <TickStrip agentId={id} length={STRIP_LENGTH} isAsking={state === 'needs-you'} isOneOfMany />
        </div>
      </div>
      <span className="min-w-26 text-right whitespace-nowrap tabular-nums" title={`Today. ${ESTIMATE_HINT}`}>
        {formatCents(spentTodayUsd)}
        {limitTodayUsd !== null && <span className="text-muted"> / {formatLimit(limitTodayUsd)}</span>}
      </span>
      <Button className="w-20" onClick={action ? () => act(status, action) : open}>
        {action ? wordsFor(status, action).label : 'Open'}
      </Button>
    </li>
  );
});

function LastWork({ agentId, lastWork }: { agentId: number } & Pick<FleetRowProps, 'lastWork'>): ReactElement {
  if (!lastWork) return <span className="truncate text-muted">{lastWork === null && 'No recent work'}</span>;
  return (
    <button
      className="truncate rounded-sm hover:underline"
      title={lastWork.summary}
      onClick={() => {
        openEntry(agentId, lastWork.entryId);
      }}
    >
      {withoutMarks(lastWork.summary)}
    </button>
  );
}
