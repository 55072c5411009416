import type { Terminal } from '@xterm/xterm';
import { type ReactElement, useCallback } from 'react';
import { Notice } from '../../ui/notice.tsx';
import { TerminalView } from '../../ui/terminal-view.tsx';
import { connectTerminal } from './connect-terminal.ts';

export function LiveTerminal({ agentId, signIn }: { agentId: number; signIn: string | null }): ReactElement {
  const attach = useCallback(
    (terminal: Terminal, fit: () => void) => connectTerminal(agentId, terminal, fit),
    [agentId],
  );
  return (
    <>
      <Notice tone="warn">
        <p>The agent’s scope and limits do not apply here. What you spend counts toward its day.</p>
        <p className="text-muted">
          {signIn === null
            ? 'This is Claude Code itself. '
            : `To sign in, choose ${signIn} below and follow its steps. `}
          Type <code className="text-sm">/exit</code> or press Hand back, and the agent carries on from here. F6 moves
          the focus out.
        </p>
      </Notice>
      <TerminalView label="Claude Code terminal" isLive attach={attach} />
    </>
  );
}
