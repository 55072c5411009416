import type { ReactElement } from 'react';
import type { Trigger } from '../../../shared/agent/triggers.ts';
import { durationMs, formatDuration } from '../../../shared/duration.ts';
import type { Action } from '../../../shared/status.ts';
import { act, ACTION_KEYS, ACTION_WORDS, isOffered } from '../../state/actions.ts';
import { shortPath } from '../../state/launch.ts';
import { Button } from '../../ui/button.tsx';
import { formatKeys } from '../commands/keys.ts';
import { StateBadge } from '../status/state-mark.tsx';
import type { EarlyTabProps } from './tab-props.ts';

/** A longer path gives way to the schedule, down to about this many characters. */
const SHORT_PATH_LENGTH = 10;

export function AgentHeader({ status, agent }: EarlyTabProps): ReactElement {
  const { name, folder, state, want, payer } = status;
  const place = shortPath(folder);
  const schedule = agent && (agent.definition.triggers.map(describeTrigger).join(', ') || 'only when woken');
  const button = (action: Action): ReactElement => (
    <Button
      variant={action === 'resume' ? 'primary' : 'plain'}
      className={action === 'pause' || action === 'resume' ? 'w-19' : ''}
      title={`${ACTION_WORDS[action].hint} (${formatKeys(ACTION_KEYS[action])})`}
      disabled={!isOffered(status, action)}
      onClick={() => act(status, action)}
    >
      {ACTION_WORDS[action].label}
    </Button>
  );
  return (
    <header className="flex min-h-15 shrink-0 flex-wrap items-center gap-x-4 gap-y-2 px-6 py-3">
      <div className="flex min-w-0 flex-1 basis-110 items-center gap-2">
        <h1 title={name} className="max-w-1/2 shrink-0 truncate text-xl font-semibold">
          {name}
        </h1>
        <StateBadge state={state} />
        <p className="flex min-w-0 overflow-hidden whitespace-pre text-muted">
          <span
            title={folder}
            className={`truncate ${place.length > SHORT_PATH_LENGTH ? 'min-w-16 shrink-100' : 'shrink-0'}`}
          >
            {place}
          </span>
          <span className="overflow-hidden text-ellipsis">
            {schedule && ` · ${schedule}`}
            {payer && (
              <span title={`Who pays for this agent: ${payer.label}`}>{` · ${payer.label.replace(/ \(.*/, '')}`}</span>
            )}
          </span>
        </p>
      </div>
      <div role="group" aria-label="Actions" className="flex gap-2">
        {button('wake')}
        {button('interrupt')}
        {button('clear')}
        {button('restart')}
        {button('stop')}
        {button(want === 'running' ? 'pause' : 'resume')}
      </div>
    </header>
  );
}

function describeTrigger(trigger: Trigger): string {
  if ('every' in trigger) return `every ${formatDuration(durationMs(trigger.every))}`;
  if ('cron' in trigger) return `cron ${trigger.cron}`;
  if ('watch' in trigger) return `watches ${trigger.watch.join(' ')}`;
  if ('after' in trigger) return `after ${trigger.after}`;
  return trigger.webhook ? 'webhook' : 'webhook off';
}
