import { Fragment, type ReactElement } from 'react';
import { type Approval, nameOfRequest, REACH_OF_A_HOST, shownInput } from '../../../shared/approval.ts';
import { asText, describeCall, revealHidden, withinFolder } from '../../../shared/timeline/describe-call.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { useFleet } from '../../state/fleet.ts';
import { shortPath } from '../../state/launch.ts';
import { Badge } from '../../ui/badge.tsx';
import { withQuotes } from '../../ui/with-code.tsx';
import { Countdown } from '../status/status-line.tsx';
import { FileDiff } from '../trust/file-diff.tsx';
import { ApprovalButtons } from './approval-buttons.tsx';
import { Questions } from './questions.tsx';

/** The input is shown whole, never cut: it is what the person answers for. */
export function ApprovalRequest({ approval }: { approval: Approval }): ReactElement {
  const { tool, why, alwaysRules, questions, host, unconfined } = approval;
  const title = titleOf(approval);
  return (
    <div role="group" aria-label={title} className="min-w-0 space-y-2 px-3.5 py-2.5">
      <div className="flex flex-wrap items-baseline gap-x-2 wrap-anywhere">
        <span className="font-semibold">{title}</span>
        {unconfined && <Badge tone="warn">No sandbox</Badge>}
        {!questions && !host && <span className="text-muted">{revealHidden(withQuotes(why))}</span>}
      </div>
      {questions ? (
        <Questions key={approval.id} approval={approval} questions={questions} deadline={<Deadline {...approval} />} />
      ) : (
        <>
          <CallInput approval={approval} />
          <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 pt-0.5">
            <ApprovalButtons key={approval.id} approval={approval} />
            <Deadline {...approval} />
          </div>
          {host && <p className="text-sm text-muted">{REACH_OF_A_HOST}</p>}
          {alwaysRules.length > 0 && (
            <p className="text-sm wrap-anywhere text-muted">
              Always allow saves <code>{revealHidden(alwaysRules.join(', '))}</code>
              {alwaysRules.includes(tool) && ', which covers every call of this tool'}
            </p>
          )}
        </>
      )}
    </div>
  );
}

function titleOf(approval: Approval): string {
  if (approval.questions) return 'A question for you';
  if (approval.host) return revealHidden(approval.why);
  return `Run ${nameOfRequest(approval, describeCall(approval, '').name)}?`;
}

function CallInput({ approval }: { approval: Approval }): ReactElement {
  const { edit, agentId } = approval;
  const folder = useFleet(({ agents }) => agents.get(agentId)?.workFolder ?? '');
  const fields = (
    <dl className="grid grid-cols-[auto_1fr] gap-x-2 font-mono text-sm">
      {Object.entries(shownInput(approval)).map(([key, value]) => (
        <Fragment key={key}>
          <dt className="max-w-48 wrap-anywhere text-muted">{revealHidden(key)}:</dt>
          <dd className="wrap-anywhere whitespace-pre-wrap">{revealHidden(asText(value, 2))}</dd>
        </Fragment>
      ))}
    </dl>
  );
  return (
    <div
      role="group"
      aria-label="Input"
      tabIndex={0}
      className="max-h-72 in-data-body:max-h-none space-y-1.5 overflow-y-auto"
    >
      {edit && edit.hunks.length > 0 ? (
        <>
          <FileDiff
            title={shortPath(edit.path.startsWith(folder) ? withinFolder(edit.path, folder) : edit.path)}
            hunks={edit.hunks}
          />
          <details>
            <summary className="w-fit rounded-sm text-sm text-muted -outline-offset-2 hover:text-ink">
              Full input
            </summary>
            {fields}
          </details>
        </>
      ) : (
        fields
      )}
    </div>
  );
}

function Deadline({ expired, expiresAt, askedAt, questions }: Approval): ReactElement {
  const today = useToday();
  return (
    <span className="text-muted tabular-nums">
      {expired
        ? `Asked ${formatMoment(askedAt, today)}. Nobody answered in time, so it was denied`
        : expiresAt !== null && (
            <>
              {questions ? 'Declined' : 'Denied'} automatically in <Countdown to={expiresAt} />
            </>
          )}
    </span>
  );
}
