import type { ReactElement } from 'react';
import { formatClock } from '../../../shared/format.ts';
import type { Invitation } from '../../../shared/phone.ts';
import { useNow } from '../../state/clock.ts';
import { useQuery } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Notice, ProblemNotice } from '../../ui/notice.tsx';

interface PairDialogProps {
  machine: number;
  name: string;
  invitation: Invitation;
  onClose: () => void;
}

export function PairDialog({ machine, name, invitation, onClose }: PairDialogProps): ReactElement {
  const { bot, code, link, until } = invitation;
  const now = useNow();
  const { value: channel, problem } = useQuery('alerts.checkPairing', { name }, now, machine);
  const isPaired = channel !== undefined && channel.state !== 'unpaired';
  const trouble = problem ?? (channel?.problem?.code === 'alerts-unpaired' ? null : channel?.problem);
  const waiting = now < until ? `Waiting. It works once, until ${formatClock(until)}.` : 'This code has run out.';
  return (
    <Dialog
      title="Pair your chat"
      description={`In Telegram, send this code to @${bot}. All other senders are then ignored.`}
      onClose={onClose}
      footer={
        <Button variant={isPaired ? 'primary' : 'plain'} onClick={onClose}>
          {isPaired ? 'Done' : 'Later'}
        </Button>
      }
    >
      <div className="space-y-3">
        {!isPaired && (
          <div className="card px-3.5 py-3 text-center">
            <code className="font-mono text-lg font-semibold tracking-widest">{code}</code>
            <p className="flex items-center justify-center gap-1 text-sm wrap-anywhere text-muted">
              {link}
              <CopyButton label="Copy the link" text={() => link} />
            </p>
          </div>
        )}
        <Notice tone="plain">{isPaired ? `Paired: ${channel.where}.` : waiting}</Notice>
        {trouble && <ProblemNotice problem={trouble} />}
      </div>
    </Dialog>
  );
}
