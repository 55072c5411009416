import { Eye, EyeOff, Webhook } from 'lucide-react';
import { Fragment, type ReactElement, useState } from 'react';
import { MASK } from '../../../../shared/mcp/secrets.ts';
import type { TriggerOf } from '../../../../shared/triggers/trigger.ts';
import { attempt } from '../../../state/api.ts';
import { useQuery } from '../../../state/query.ts';
import { Button } from '../../../ui/button.tsx';
import { CopyButton } from '../../../ui/copy-button.tsx';
import { ConfirmDialog } from '../../../ui/confirm-dialog.tsx';
import { ProblemNotice } from '../../../ui/notice.tsx';
import type { TriggerView } from '../trigger-view.ts';

export const webhookView: TriggerView<TriggerOf<'webhook'>> = {
  icon: Webhook,
  title: 'Webhook',
  subject: 'the webhook',
  inWords: () => ({
    title: 'When its webhook is called',
    detail: 'From this computer only. The tick is given the body.',
  }),
  Details: WebhookDetails,
  toggle: { on: { webhook: true }, off: { webhook: false }, added: 'Added a webhook' },
};

/** The token is hidden on screen, and whole in what is copied. */
function WebhookDetails({ agentId, version }: { agentId: number; version: string }): ReactElement | null {
  const { value: webhook, problem, refresh } = useQuery('webhook.get', { agentId }, version);
  const [isRevealed, setRevealed] = useState(false);
  const [isRotating, setRotating] = useState(false);
  if (problem) return <ProblemNotice problem={problem} />;
  if (!webhook) return null;

  const lines = [
    { label: 'URL', noun: 'the URL', text: webhook.url },
    { label: 'Token', noun: 'the token', text: webhook.token },
    { label: 'curl', noun: 'the curl line', text: webhook.curl },
    { label: 'gh set-up', noun: 'the line that installs the extension', text: webhook.ghInstall },
    { label: 'GitHub', noun: 'the gh line', text: webhook.ghForward },
  ];
  const toggleRotating = (): void => {
    setRotating(!isRotating);
  };

  async function rotate(): Promise<void> {
    await attempt('webhook.rotate', { agentId }, 'The webhook has a new token');
    setRotating(false);
    refresh();
  }

  return (
    <div className="space-y-2">
      {webhook.problem && <ProblemNotice problem={webhook.problem} />}
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-0.5 rounded-md bg-hover/50 py-1.5 pr-1.5 pl-3 text-sm">
        {lines.map(({ label, noun, text }) => (
          <Fragment key={label}>
            <dt className="pt-0.75 text-muted">{label}</dt>
            <dd className="flex items-start gap-1">
              <code className="min-w-0 flex-1 pt-0.75 wrap-anywhere @max-xl:truncate">
                {isRevealed ? text : text.replaceAll(webhook.token, MASK)}
              </code>
              <CopyButton label={`Copy ${noun}`} text={() => text} />
            </dd>
          </Fragment>
        ))}
      </dl>
      <div className="flex gap-2">
        <Button
          small
          icon={isRevealed ? EyeOff : Eye}
          onClick={() => {
            setRevealed(!isRevealed);
          }}
        >
          {isRevealed ? 'Hide token' : 'Show token'}
        </Button>
        <Button small onClick={toggleRotating}>
          Rotate token…
        </Button>
      </div>
      {isRotating && (
        <ConfirmDialog
          title="Rotate the token?"
          description="The old token stops working at once, so give the new one to each sender. The URL stays."
          onClose={toggleRotating}
          verb="Rotate"
          onConfirm={rotate}
        />
      )}
    </div>
  );
}
