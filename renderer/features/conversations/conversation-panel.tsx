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
import { OpeningTexts } from './opening-texts.tsx';

export function ConversationPanel({ status, agent }: TabProps): ReactElement {
  const { id: agentId, sessionId, state, workingSince } = status;
  const done = workingSince === null ? 'Compacting the conversation' : 'Compacting after the running tick';
  return (
    <SidePanel label="Current conversation">
      <header className="flex items-center justify-between gap-2">
        <h2 className="font-semibold">Conversation</h2>
        <Button
          small
          icon={FoldVertical}
          title="Replace its history with a summary, so that later ticks cost less. This takes one call to the model."
          disabled={sessionId === null || isOff(state) || state === 'taken-over'}
          onClick={() => attempt('conversations.compact', { agentId }, done)}
        >
          Compact
        </Button>
      </header>
      <ContextMeter status={status} />
      <MemoryMeter agentId={agentId} />
      <p className="text-sm text-muted">{describeClearing(agent.definition)} Change this in Settings.</p>
      <OpeningTexts agent={agent} />
    </SidePanel>
  );
}

function describeClearing({ clear, clearAtTokens }: AgentDefinition): string {
  switch (clear) {
    case 'every-tick':
      return 'The conversation ends after every tick.';
    case 'never':
      return 'The conversation ends only when you press Clear.';
    case 'on-request':
      return clearAtTokens === null
        ? 'The conversation ends when you press Clear, or when the agent finishes a task.'
        : `The conversation ends when you press Clear, when the agent finishes a task, or at ${formatCount(clearAtTokens)} tokens.`;
  }
}
