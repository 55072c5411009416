import { type ReactElement, useState } from 'react';
import type { Approval } from '../../../shared/approval.ts';
import { revealHidden } from '../../../shared/timeline/describe-call.ts';
import { attempt } from '../../state/api.ts';
import { Button } from '../../ui/button.tsx';

export function ApprovalButtons({ approval }: { approval: Approval }): ReactElement {
  const { id, alwaysRules, expired, host } = approval;
  const [isDenying, setDenying] = useState(false);
  const rules = revealHidden(alwaysRules.join(', '));

  if (isDenying) {
    return (
      <Denial
        id={id}
        onBack={() => {
          setDenying(false);
        }}
      />
    );
  }
  return (
    <div className="flex flex-wrap gap-2">
      <Button variant="primary" data-key="a" onClick={() => attempt('approvals.answer', { id, allow: true })}>
        {expired ? 'Allow and retry' : 'Allow once'}
      </Button>
      {alwaysRules.length > 0 && (
        <Button
          title={`Saves the rule: ${rules}`}
          onClick={() => attempt('approvals.answer', { id, allow: true, always: true }, `Always allowed: ${rules}`)}
        >
          Always allow
        </Button>
      )}
      {host?.preset && (
        <Button
          title={`Saves these hosts: ${host.preset.join(', ')}`}
          onClick={() =>
            attempt('approvals.answer', { id, allow: true, preset: true }, 'Always allowed: package managers')
          }
        >
          Allow all package managers
        </Button>
      )}
      {expired ? (
        <Button data-key="d" onClick={() => attempt('approvals.answer', { id, allow: false })}>
          Dismiss
        </Button>
      ) : (
        <Button
          data-key="d"
          onClick={() => {
            setDenying(true);
          }}
        >
          Deny…
        </Button>
      )}
    </div>
  );
}

function Denial({ id, onBack }: { id: string; onBack: () => void }): ReactElement {
  const [reason, setReason] = useState('');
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
          if (key === 'Escape') onBack();
        }}
      />
      <Button variant="danger" onClick={deny}>
        Deny
      </Button>
      <Button onClick={onBack}>Back</Button>
    </div>
  );
}
