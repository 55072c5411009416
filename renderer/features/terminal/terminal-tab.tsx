import type { ReactElement } from 'react';
import type { AgentStatus } from '../../../shared/status.ts';
import { act } from '../../state/actions.ts';
import { openAgent } from '../../state/navigation.ts';
import { handBack, useTakeOver } from '../../state/take-over.ts';
import { Button } from '../../ui/button.tsx';
import { Notice, ProblemNotice } from '../../ui/notice.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { LiveTerminal } from './live-terminal.tsx';
import { RawStream } from './raw-stream.tsx';

export function TerminalTab({ status }: TabProps): ReactElement {
  const takeOver = useTakeOver(status.id);
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-3 px-6 py-4">
      {takeOver?.problem && <ProblemNotice problem={takeOver.problem} />}
      {takeOver?.phase === 'waiting' && <Waiting status={status} />}
      {takeOver?.phase === 'open' && <LiveTerminal agentId={status.id} signIn={takeOver.signIn} />}
      {takeOver && takeOver.phase !== 'open' && <RawStream status={status} />}
    </div>
  );
}

function Waiting({ status }: { status: AgentStatus }): ReactElement {
  if (status.workingSince === null) return <Notice tone="plain">Opening the conversation in Claude Code…</Notice>;
  return (
    <Notice
      tone="plain"
      actions={
        <>
          {status.state === 'needs-you' && <Button onClick={() => openAgent(status.id)}>Answer it</Button>}
          <Button onClick={() => act(status, 'interrupt')}>Interrupt and take over</Button>
          <Button onClick={() => handBack(status.id)}>Cancel</Button>
        </>
      }
    >
      <p>The terminal opens when the running tick has ended.</p>
      <p className="text-muted">{status.reason ?? 'You and the agent cannot both write in one conversation.'}</p>
    </Notice>
  );
}
