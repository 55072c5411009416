import { Fragment, type ReactElement } from 'react';
import type { Approval } from '../../../shared/approval.ts';
import { asText, describeCall, revealHidden } from '../../../shared/timeline/describe-call.ts';
import { Countdown } from '../status/status-line.tsx';
import { ApprovalButtons } from './approval-buttons.tsx';

/** The input is shown whole, never cut: it is what the person answers for. */
export function ApprovalRequest({ approval }: { approval: Approval }): ReactElement {
  const { input, why, expiresAt } = approval;
  const question = `Run ${describeCall(approval, '').name}?`;
  return (
    <div role="group" aria-label={question} className="space-y-2 px-3.5 py-2.5">
      <p className="wrap-anywhere">
        <span className="mr-2 font-semibold">{question}</span>
        <span className="text-muted">{why}</span>
      </p>
      <dl
        tabIndex={0}
        className="grid max-h-72 grid-cols-[auto_1fr] gap-x-2 overflow-y-auto font-mono text-sm empty:hidden"
      >
        {Object.entries(input).map(([key, value]) => (
          <Fragment key={key}>
            <dt className="max-w-48 wrap-anywhere text-muted">{revealHidden(key)}:</dt>
            <dd className="wrap-anywhere whitespace-pre-wrap">{revealHidden(asText(value, 2))}</dd>
          </Fragment>
        ))}
      </dl>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 pt-0.5">
        <ApprovalButtons approval={approval} />
        {expiresAt !== null && (
          <span className="text-muted tabular-nums">
            Denied automatically in <Countdown to={expiresAt} />
          </span>
        )}
      </div>
    </div>
  );
}
