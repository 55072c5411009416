import { DatabaseZap, SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Problem } from '../../../shared/problem.ts';
import { desktop } from '../../state/api.ts';
import { launch } from '../../state/launch.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { withCode } from '../../ui/with-code.tsx';

export function CannotOpen({ problem, canTakeOver }: { problem: Problem; canTakeOver: boolean }): ReactElement {
  const actions = (
    <>
      <Button onClick={() => desktop('quit', {})}>Quit</Button>
      {!canTakeOver && <Button onClick={() => desktop('dataFolder.show', {})}>Show the data folder</Button>}
      {canTakeOver && <Button onClick={() => launch('take-over')}>Take over</Button>}
      <Button variant="primary" onClick={() => launch(canTakeOver ? 'join' : 'ask')}>
        {canTakeOver ? 'Show them here' : 'Try again'}
      </Button>
    </>
  );
  return (
    <main className="h-full">
      <EmptyState
        icon={canTakeOver ? SquareTerminal : DatabaseZap}
        title={canTakeOver ? 'Your agents are running in a terminal' : 'Tickwork cannot open its data'}
        actions={actions}
      >
        <p className="mb-1 text-ink">{withCode(problem.cause)}</p>
        {canTakeOver
          ? 'This window can show and control them while that command runs on. Taking over ends it and any running tick, and the agents then carry on here.'
          : withCode(problem.remedy)}
      </EmptyState>
    </main>
  );
}
