import { type ReactElement, useState } from 'react';
import { counted } from '../../../shared/format.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { attempt } from '../../state/api.ts';
import { useFleet } from '../../state/fleet.ts';
import { useIntent } from '../../state/intents.ts';
import { openAgent, useNavigation } from '../../state/navigation.ts';
import { reviewTrust } from '../../state/trust.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Notice } from '../../ui/notice.tsx';
import { withCode } from '../../ui/with-code.tsx';
import { ApprovalRequest } from '../approvals/approval-request.tsx';
import { byUrgency } from '../approvals/by-urgency.ts';
import { UnreadNews } from './unread-news.tsx';

/** What the agent carried on past. By morning it lies far up the timeline. */
export function LeftForYou({ status }: { status: AgentStatus }): ReactElement {
  const { id, name, unanswered, review, unchecked, unread } = status;
  const requests = useFleet((fleet) => fleet.approvals).filter(({ agentId }) => agentId === id);
  const isOnTools = useNavigation(({ tab }) => tab === 'tools');
  const [isOpen, setOpen] = useState(false);
  useIntent('answer', () => setOpen(true));
  if (isOpen && requests.length === 0) setOpen(false);
  const dismissAll = (): Promise<unknown> =>
    Promise.all(
      requests
        .filter(({ expired }) => expired)
        .map((request) => attempt('approvals.answer', { id: request.id, allow: false })),
    );
  return (
    <div className="shrink-0 space-y-2 border-b px-6 py-3 empty:hidden">
      {unanswered > 0 && (
        <Notice actions={<Button onClick={() => setOpen(true)}>Answer…</Button>}>
          {counted(unanswered, 'request')} went unanswered, and can still be allowed.
        </Notice>
      )}
      {review && !isOnTools && (
        <Notice actions={<Button onClick={() => reviewTrust(id)}>Review</Button>}>{review.cause}</Notice>
      )}
      {unchecked && (
        <Notice actions={<Button onClick={() => openAgent(id, 'settings')}>Open settings</Button>}>
          {withCode(unchecked.cause)}
        </Notice>
      )}
      {unread.map((news) => news.kind !== 'done' && <UnreadNews key={news.kind} agentId={id} news={news} />)}
      {isOpen && (
        <Dialog
          wide
          title="Requests"
          description={`What ${name} has asked of you.`}
          onClose={() => setOpen(false)}
          footer={unanswered > 1 ? <Button onClick={dismissAll}>Dismiss all unanswered</Button> : undefined}
        >
          <div className="divide-y card">
            {requests.sort(byUrgency).map((approval) => (
              <ApprovalRequest key={approval.id} approval={approval} />
            ))}
          </div>
        </Dialog>
      )}
    </div>
  );
}
