import type { ReactElement } from 'react';
import { formatCount } from '../../../shared/format.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { Meter } from '../../ui/meter.tsx';

export function ContextMeter({ status }: { status: AgentStatus }): ReactElement {
  const { contextTokens, contextWindowTokens } = status;
  return (
    <Meter
      label="Context"
      title="Tokens in the conversation"
      text={formatCount(contextTokens) + (contextWindowTokens ? ` of ${formatCount(contextWindowTokens)}` : ' tokens')}
      share={contextWindowTokens ? contextTokens / contextWindowTokens : null}
    />
  );
}
