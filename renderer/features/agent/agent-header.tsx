import type { ReactElement } from 'react';
import type { Action } from '../../../shared/status.ts';
import { act, ACTION_KEYS, ACTION_WORDS, isOffered } from '../../state/actions.ts';
import { shortPath } from '../../state/launch.ts';
import { Button } from '../../ui/button.tsx';
import { lazily } from '../../ui/lazily.tsx';
import { formatKeys } from '../commands/keys.ts';
import { MachineNotice } from '../machines/machine-state.tsx';
import { SandboxBadge } from '../sandbox/sandbox-mark.tsx';
import { StateBadge } from '../status/state-mark.tsx';
import type { EarlyTabProps } from './tab-props.ts';

/** A longer path gives way to the schedule, down to about this many characters. */
const SHORT_PATH_LENGTH = 10;

// The kinds of trigger bring zod with them, which the window's first paint need not wait for.
const TriggerSummary = lazily(async () => (await import('./trigger-summary.tsx')).TriggerSummary);

export function AgentHeader({ status, agent }: EarlyTabProps): ReactElement {
  const { name, folder, state, want, payer } = status;
  const place = shortPath(folder);
  const button = (action: Action): ReactElement => (
    <Button
      variant={action === 'resume' ? 'primary' : 'plain'}
      className={action === 'pause' || action === 'resume' ? 'w-19' : ''}
      title={`${ACTION_WORDS[action].hint} (${formatKeys(ACTION_KEYS[action])})`}
      disabled={state === 'unreachable' || !isOffered(status, action)}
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
        <SandboxBadge status={status} />
        <p className="flex min-w-0 overflow-hidden whitespace-pre text-muted">
          <span
            title={folder}
            className={`truncate ${place.length > SHORT_PATH_LENGTH ? 'min-w-16 shrink-100' : 'shrink-0'}`}
          >
            {place}
          </span>
          <span className="overflow-hidden text-ellipsis">
            {agent && <TriggerSummary triggers={agent.definition.triggers} />}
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
      <MachineNotice agentId={status.id} />
    </header>
  );
}
