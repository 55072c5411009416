import type { ReactElement, ReactNode } from 'react';
import type { AgentStatus } from '../../../shared/status.ts';
import { asText, describeCall, revealHidden } from '../../../shared/timeline/describe-call.ts';
import { useFleet } from '../../state/fleet.ts';
import { openAgent } from '../../state/navigation.ts';
import { Section } from '../../ui/layout.tsx';
import { ApprovalButtons } from '../approvals/approval-buttons.tsx';
import { HoldButtons, HoldText } from '../status/holds.tsx';
import { StateMark } from '../status/state-mark.tsx';

/** Every question and hold, each with its answer beside it. */
export function NeedsYou({ agents }: { agents: AgentStatus[] }): ReactElement | null {
  const approvals = useFleet((fleet) => fleet.approvals);
  const requests = agents.flatMap((status) => [
    ...approvals
      .filter(({ agentId }) => agentId === status.id)
      .map((approval) => (
        <Request key={approval.id} status={status} actions={<ApprovalButtons approval={approval} />}>
          Run <code className="text-sm">{describeCall(approval, '').name}</code>?{' '}
          <span className="text-muted">
            {revealHidden(
              Object.entries(approval.input)
                .map(([key, value]) => `${key}: ${asText(value)}`)
                .join(' · '),
            )}
          </span>
        </Request>
      )),
    ...(status.state === 'held' ? status.holds : []).map((hold) => (
      <Request
        key={`${String(status.id)} ${hold.code}`}
        status={status}
        actions={<HoldButtons status={status} hold={hold} />}
      >
        <HoldText hold={hold} />
      </Request>
    )),
  ]);
  if (requests.length === 0) return null;
  return (
    <Section title="Needs you">
      <ul className="divide-y card border-warn-mark/60">{requests}</ul>
    </Section>
  );
}

function Request({
  status,
  actions,
  children,
}: {
  status: AgentStatus;
  actions: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <li className="flex flex-wrap items-center justify-end gap-x-4 gap-y-2 px-3.5 py-2.5">
      <button
        className="flex w-36 items-center gap-3 rounded-sm font-semibold hover:underline xl:w-54"
        onClick={() => {
          openAgent(status.id);
        }}
      >
        <StateMark state={status.state} />
        <span className="truncate">{status.name}</span>
      </button>
      <div className="max-h-32 min-w-56 flex-1 overflow-y-auto wrap-anywhere whitespace-pre-line">{children}</div>
      <div className="flex gap-2">{actions}</div>
    </li>
  );
}
