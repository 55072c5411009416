import { type ReactElement, useState } from 'react';
import type { ChannelKind, ChannelStatus } from '../../../shared/phone.ts';
import type { Problem } from '../../../shared/problem.ts';
import { callOn } from '../../state/api.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/field.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { Segmented } from '../../ui/segmented.tsx';

interface AddChannelProps {
  machine: number;
  onAdded: (channel: ChannelStatus) => void;
  onClose: () => void;
}

const KINDS = [
  { value: 'telegram', label: 'Telegram' },
  { value: 'ntfy', label: 'ntfy' },
  { value: 'webhook', label: 'Slack or Discord' },
] as const;

const FIELDS = {
  telegram: [
    {
      name: 'token',
      label: 'Bot token',
      hint: 'Send /newbot to @BotFather in Telegram. Each machine needs its own bot.',
    },
    { name: 'url', label: 'Bot API server', placeholder: 'Telegram’s own' },
  ],
  ntfy: [
    {
      name: 'url',
      label: 'Address of the topic',
      placeholder: 'https://ntfy.sh/…',
      hint: 'On a public server, anyone who guesses the topic can read it.',
    },
    { name: 'token', label: 'Access token', placeholder: 'None' },
  ],
  webhook: [{ name: 'url', label: 'Address of the webhook', placeholder: 'https://hooks.slack.com/services/…' }],
} as const;

export function AddChannelDialog({ machine, onAdded, onClose }: AddChannelProps): ReactElement {
  const [form, setForm] = useState({ kind: 'telegram' as ChannelKind, url: '', token: '' });
  const [problem, setProblem] = useState<Problem | null>(null);

  function edit(changes: Partial<typeof form>): void {
    setForm({ ...form, ...changes });
    setProblem(null);
  }

  async function add(): Promise<void> {
    const added = await callOn(machine, 'alerts.add', form);
    setProblem(added.ok ? null : added.problem);
    if (!added.ok) return;
    onClose();
    onAdded(added.value);
  }

  return (
    <Dialog
      title="Add a channel"
      description="All of them send you alerts. In Telegram you can also allow calls, answer questions, pause and resume."
      onClose={onClose}
      footer={
        <Button variant="primary" onClick={add}>
          Add
        </Button>
      }
    >
      <div className="space-y-3">
        <Segmented
          label="Service"
          value={form.kind}
          options={KINDS}
          onChange={(kind) => edit({ kind, url: '', token: '' })}
        />
        {FIELDS[form.kind].map(({ name, ...look }) => (
          <TextField key={name} mono {...look} value={form[name]} onChange={(text) => edit({ [name]: text })} />
        ))}
        {problem && <ProblemNotice problem={problem} />}
      </div>
    </Dialog>
  );
}
