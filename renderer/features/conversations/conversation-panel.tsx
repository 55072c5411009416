import { FoldVertical } from 'lucide-react';
import type { ReactElement } from 'react';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { formatCount } from '../../../shared/format.ts';
import { isOff } from '../../../shared/status.ts';
import { attempt } from '../../state/api.ts';
import { Button } from '../../ui/button.tsx';
import { SidePanel } from '../../ui/layout.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { ContextMeter } from '../status/context-meter.tsx';
import { MemoryMeter } from '../status/memory-meter.tsx';

export function ConversationPanel({ status, agent }: TabProps): ReactElement {
  const { id: agentId, sessionId, state, workingSince } = status;
  const done = workingSince === null ? 'Compacting the conversation' : 'Compacting after the running tick';
  return (
    <SidePanel label="Current conversation">
      <h2 className="font-semibold">Current conversation</h2>
      <ContextMeter status={status} />
      <MemoryMeter agentId={agentId} />
      <div className="mt-1 space-y-2 border-t pt-4">
        <Button
          icon={FoldVertical}
          disabled={sessionId === null || isOff(state) || state === 'taken-over'}
          onClick={() => attempt('conversations.compact', { agentId }, done)}
        >
          Compact
        </Button>
        <p className="text-sm text-muted">
          Replaces the history with a summary, so that later ticks cost less. It takes one call to the model.
        </p>
      </div>
      <div className="mt-1 space-y-1 border-t pt-4">
        <h2 className="font-semibold">When it ends</h2>
        <p className="text-sm text-muted">{describeClearing(agent.definition)} Change this in Settings.</p>
      </div>
    </SidePanel>
  );
}

function describeClearing({ clear, clearAtTokens }: AgentDefinition): string {
  switch (clear) {
    case 'every-tick':
      return 'After every tick.';
    case 'never':
      return 'Only when you press Clear.';
    case 'on-request':
      return clearAtTokens === null
        ? 'When you press Clear, or the agent has finished a task.'
        : `When you press Clear, the agent has finished a task, or it reaches ${formatCount(clearAtTokens)} tokens.`;
  }
}
