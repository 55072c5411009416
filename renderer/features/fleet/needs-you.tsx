import type { ReactElement } from 'react';
import { counted } from '../../../shared/format.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { useFleet } from '../../state/fleet.ts';
import { askTimeline } from '../../state/intents.ts';
import { openAgent } from '../../state/navigation.ts';
import { reviewTrust } from '../../state/trust.ts';
import { Button } from '../../ui/button.tsx';
import { Section } from '../../ui/layout.tsx';
import { withCode } from '../../ui/with-code.tsx';
import { ApprovalRequest } from '../approvals/approval-request.tsx';
import { byUrgency } from '../approvals/by-urgency.ts';
import { SandboxMark } from '../sandbox/sandbox-mark.tsx';
import { HoldButtons, HoldText } from '../status/holds.tsx';
import { StateMark } from '../status/state-mark.tsx';

/** A night can leave dozens, which would push the report and the agents out of sight. */
const MAX_UNANSWERED_SHOWN = 2;

/** Every question and hold, each with its answer beside it. */
export function NeedsYou({ agents }: { agents: AgentStatus[] }): ReactElement | null {
  const approvals = useFleet((fleet) => fleet.approvals);
  const requests = agents.flatMap((status) => [
    ...approvals
      .filter(({ agentId }) => agentId === status.id)
      .sort(byUrgency)
      .filter(({ expired }, index) => !expired || index < MAX_UNANSWERED_SHOWN)
      .map((approval) => (
        <li key={approval.id} className="grid grid-cols-[auto_minmax(0,1fr)] items-start pl-3.5">
          <div className="pt-2.5 pr-0.5">
            <AgentLink status={status} />
          </div>
          <ApprovalRequest approval={approval} />
        </li>
      )),
    ...(status.unanswered > MAX_UNANSWERED_SHOWN ? [status.unanswered] : []).map((count) => (
      <li key={`${status.id} unanswered`} className="flex items-center gap-4 px-3.5 py-2.5">
        <AgentLink status={status} />
        <p className="flex-1 text-muted">{counted(count, 'request')} went unanswered in all.</p>
        <Button onClick={() => askTimeline(status.id, 'answer')}>Show all</Button>
      </li>
    )),
    ...(status.state === 'held' ? status.holds : []).map((hold) => (
      <li
        key={`${status.id} ${hold.code}`}
        className="flex flex-wrap items-center justify-end gap-x-4 gap-y-2 px-3.5 py-2.5"
      >
        <AgentLink status={status} />
        <div className="max-h-32 min-w-56 flex-1 overflow-y-auto wrap-anywhere whitespace-pre-line">
          <HoldText hold={hold} />
        </div>
        <div className="flex gap-2">
          <HoldButtons status={status} hold={hold} />
        </div>
      </li>
    )),
    ...(status.review ? [status.review] : []).map(({ cause }) => (
      <li key={`${status.id} review`} className="flex flex-wrap items-center justify-end gap-x-4 gap-y-2 px-3.5 py-2.5">
        <AgentLink status={status} />
        <div className="min-w-56 flex-1 wrap-anywhere">
          <p>{cause}</p>
          <p className="text-muted">None of that runs until you accept it.</p>
        </div>
        <Button onClick={() => reviewTrust(status.id)}>Review</Button>
      </li>
    )),
    ...(status.unchecked ? [status.unchecked] : []).map(({ cause }) => (
      <li key={`${status.id} check`} className="flex flex-wrap items-center justify-end gap-x-4 gap-y-2 px-3.5 py-2.5">
        <AgentLink status={status} />
        <p className="min-w-56 flex-1 wrap-anywhere">{withCode(cause)}</p>
        <Button onClick={() => openAgent(status.id, 'settings')}>Open settings</Button>
      </li>
    )),
  ]);
  if (requests.length === 0) return null;
  return (
    <Section title="Needs you">
      <ul className="divide-y card border-warn-mark/60">{requests}</ul>
    </Section>
  );
}

function AgentLink({ status }: { status: AgentStatus }): ReactElement {
  return (
    <button
      className="flex w-36 items-center gap-3 rounded-sm font-semibold hover:underline xl:w-54"
      onClick={() => openAgent(status.id)}
    >
      <StateMark state={status.state} />
      <span className="flex min-w-0 items-center gap-1.5">
        <span className="truncate">{status.name}</span>
        <SandboxMark status={status} />
      </span>
    </button>
  );
}
