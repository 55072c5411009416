import { SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import type { AgentStatus } from '../../../shared/status.ts';
import { handBack, takeOver } from '../../state/take-over.ts';
import { Button } from '../../ui/button.tsx';

export function TakeOverButton({ status: { id, state } }: { status: AgentStatus }): ReactElement {
  const isTaken = state === 'taken-over';
  return (
    <Button
      small
      icon={SquareTerminal}
      variant={isTaken ? 'primary' : 'ghost'}
      title={
        isTaken ? 'Close the terminal and let the agent carry on' : 'Pause the agent and talk to it in Claude Code'
      }
      onClick={() => (isTaken ? handBack(id) : takeOver(id))}
    >
      {isTaken ? 'Hand back' : 'Take over'}
    </Button>
  );
}
