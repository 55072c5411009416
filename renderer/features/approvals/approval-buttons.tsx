import { type ReactElement, useState } from 'react';
import type { Approval } from '../../../shared/approval.ts';
import { attempt } from '../../state/api.ts';
import { Button } from '../../ui/button.tsx';

export function ApprovalButtons({ approval: { id } }: { approval: Approval }): ReactElement {
  // Null until the person chooses to deny.
  const [reason, setReason] = useState<string | null>(null);

  if (reason === null) {
    return (
      <div className="flex gap-2">
        <Button variant="primary" onClick={() => attempt('approvals.answer', { id, allow: true })}>
          Allow once
        </Button>
        <Button
          onClick={() => {
            setReason('');
          }}
        >
          Deny…
        </Button>
      </div>
    );
  }

  const deny = (): Promise<unknown> =>
    attempt('approvals.answer', { id, allow: false, reason: reason.trim() || undefined });
  return (
    <div className="flex min-w-72 flex-1 gap-2">
      <input
        autoFocus
        aria-label="Reason for the agent"
        placeholder="Tell the agent why (optional)"
        className="h-7.5 control"
        value={reason}
        onChange={(event) => {
          setReason(event.target.value);
        }}
        onKeyDown={({ key, nativeEvent }) => {
          if (key === 'Enter' && !nativeEvent.isComposing) void deny();
          if (key === 'Escape') setReason(null);
        }}
      />
      <Button variant="danger" onClick={deny}>
        Deny
      </Button>
      <Button
        onClick={() => {
          setReason(null);
        }}
      >
        Back
      </Button>
    </div>
  );
}
