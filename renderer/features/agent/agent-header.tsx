import type { ReactElement } from 'react';
import { shortPath } from '../../state/launch.ts';
import { lazily } from '../../ui/lazily.tsx';
import { MachineNotice } from '../machines/machine-state.tsx';
import { SandboxBadge } from '../sandbox/sandbox-mark.tsx';
import { StateBadge } from '../status/state-mark.tsx';
import { AgentActions } from './agent-actions.tsx';
import type { EarlyTabProps } from './tab-props.ts';

/** A longer path gives way to the schedule, down to about this many characters. */
const SHORT_PATH_LENGTH = 10;

// The kinds of trigger bring zod with them, which the window's first paint need not wait for.
const TriggerSummary = lazily(async () => (await import('./trigger-summary.tsx')).TriggerSummary);

export function AgentHeader({ status, agent }: EarlyTabProps): ReactElement {
  const { name, folder, state, payer } = status;
  const place = shortPath(folder);
  return (
    <header className="flex min-h-15 shrink-0 flex-wrap items-center gap-x-4 gap-y-2 px-6 py-3">
      <div className="flex min-w-0 flex-1 basis-88 items-center gap-2">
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
      <AgentActions status={status} />
      <MachineNotice agentId={status.id} />
    </header>
  );
}
