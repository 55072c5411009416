import type { ReactElement } from 'react';
import type { Approval } from '../../../shared/approval.ts';
import { formatCount } from '../../../shared/format.ts';
import { attempt } from '../../state/api.ts';
import { openAgent, openEntry } from '../../state/navigation.ts';
import { reviewTrust } from '../../state/trust.ts';
import { Button } from '../../ui/button.tsx';
import { withCode } from '../../ui/with-code.tsx';
import { PlaceButtons } from '../agent/place-buttons.tsx';
import { ApprovalRequest } from '../approvals/approval-request.tsx';
import { SandboxMark } from '../sandbox/sandbox-mark.tsx';
import { HoldButtons, HoldText } from '../status/holds.tsx';
import { StateMark } from '../status/state-mark.tsx';
import { ChangesDetail } from './changes-detail.tsx';
import { DetailLayout } from './detail-layout.tsx';
import type { Item } from './items.ts';
import { NewsDetail } from './news-detail.tsx';

export function ItemDetail({ item }: { item: Item }): ReactElement {
  const { id, name, state } = item.status;
  const entryId = entryOf(item);
  return (
    <>
      <div className="flex h-9 shrink-0 items-center gap-2 border-b pr-1.5 pl-3.5">
        <StateMark state={state} />
        <div className="flex min-w-0 flex-1 items-center gap-1.5">
          <h3 className="truncate font-semibold">{name}</h3>
          <SandboxMark status={item.status} />
        </div>
        <PlaceButtons agentId={id} />
        <Button small variant="ghost" data-key="t" onClick={() => (entryId ? openEntry(id, entryId) : openAgent(id))}>
          Timeline
        </Button>
      </div>
      <Body item={item} />
    </>
  );
}

function entryOf({ subject }: Item): number | null {
  if (subject.type === 'request') return subject.approvals[0].entryId;
  return subject.type === 'news' ? subject.news.entryId : null;
}

function Body({ item: { status, subject } }: { item: Item }): ReactElement {
  switch (subject.type) {
    case 'request':
      return <RequestDetail approvals={subject.approvals} />;
    case 'news':
      return <NewsDetail status={status} news={subject.news} hold={subject.hold} />;
    case 'changes':
      return <ChangesDetail status={status} />;
    case 'hold':
      return (
        <DetailLayout actions={<HoldButtons status={status} hold={subject.hold} others={subject.others} />}>
          <div className="whitespace-pre-line">
            <HoldText hold={subject.hold} />
          </div>
          {subject.others.length > 0 && <p>This also holds {subject.others.map(({ name }) => name).join(', ')}.</p>}
        </DetailLayout>
      );
    case 'trust':
      return (
        <DetailLayout
          actions={
            <Button data-key="o" onClick={() => reviewTrust(status.id)}>
              Review
            </Button>
          }
        >
          <p>{subject.problem.cause}</p>
          <p className="text-muted">None of that runs until you accept it.</p>
        </DetailLayout>
      );
    case 'unchecked':
      return (
        <DetailLayout
          actions={
            <Button data-key="o" onClick={() => openAgent(status.id, 'settings')}>
              Open settings
            </Button>
          }
        >
          <p>{withCode(subject.problem.cause)}</p>
          <p className="text-muted">{withCode(subject.problem.remedy)}</p>
        </DetailLayout>
      );
  }
}

function RequestDetail({ approvals }: { approvals: [Approval, ...Approval[]] }): ReactElement {
  const [shown] = approvals;
  const dismissAll = (): Promise<unknown> =>
    Promise.all(approvals.map(({ id }) => attempt('approvals.answer', { id, allow: false })));
  return (
    <DetailLayout
      actions={
        shown.expired && (
          <Button data-key="e" onClick={dismissAll}>
            {approvals.length > 1 ? `Dismiss all ${formatCount(approvals.length)}` : 'Mark as read'}
          </Button>
        )
      }
    >
      <div className="-mx-3.5 -my-2.5">
        <ApprovalRequest key={shown.id} approval={shown} />
      </div>
    </DetailLayout>
  );
}
