import type { ReactElement } from 'react';
import type { Action, AgentStatus } from '../../../shared/status.ts';
import { act, ACTION_KEYS, isOffered, leadingAction, wordsFor } from '../../state/actions.ts';
import { Button } from '../../ui/button.tsx';
import { formatKeys } from '../commands/keys.ts';

/**
 * Only the one that fits the state has weight. Each keeps its place as ticks come and go, so that a click never lands
 * on another: Interrupt is at the row's open end, and shows only while there is something to interrupt.
 */
export function AgentActions({ status }: { status: AgentStatus }): ReactElement {
  const lead = leadingAction(status);
  const button = (action: Action, className = ''): ReactElement => {
    const { label, hint } = wordsFor(status, action);
    return (
      <Button
        variant={action !== lead ? 'quiet' : action === 'resume' ? 'primary' : 'plain'}
        className={className}
        title={`${hint} (${formatKeys(ACTION_KEYS[action])})`}
        disabled={!isOffered(status, action)}
        onClick={() => act(status, action)}
      >
        {label}
      </Button>
    );
  };
  return (
    <div role="group" aria-label="Actions" className="ml-auto flex items-center gap-0.5">
      {button('interrupt', 'disabled:invisible')}
      {button('wake')}
      {button(status.want === 'running' ? 'pause' : 'resume', 'w-19')}
      <span className="mx-1.5 h-4 border-l" />
      {button('clear')}
      {button('restart')}
      {button('stop')}
    </div>
  );
}
