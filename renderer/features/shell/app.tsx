import type { ReactElement, ReactNode } from 'react';
import { useFleet } from '../../state/fleet.ts';
import { useLaunch } from '../../state/launch.ts';
import { useNavigation } from '../../state/navigation.ts';
import { useShown } from '../../state/shown.ts';
import { ErrorBoundary } from '../../ui/error-boundary.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { AgentScreen } from '../agent/agent-screen.tsx';
import { ChangeDialogs } from '../changes/change-dialogs.tsx';
import { Shortcuts } from '../commands/shortcuts.tsx';
import { TrustDialog } from '../trust/trust-dialog.tsx';
import { CannotOpen } from './cannot-open.tsx';
import { NewAgentDialog, SCREENS } from './screens.ts';
import { Sidebar } from './sidebar.tsx';
import { Toasts } from './toasts.tsx';

export function App(): ReactElement {
  const launch = useLaunch();
  const isCreatingAgent = useNavigation((navigation) => navigation.isCreatingAgent);
  if (launch === null) return <p className="grid h-full place-items-center text-muted">Opening your agents…</p>;
  if (launch.problem !== null) return <CannotOpen problem={launch.problem} canTakeOver={launch.canTakeOver} />;
  return (
    <div className="flex h-full">
      <Sidebar />
      <main className="relative flex min-w-0 flex-1 flex-col">
        <FleetProblem />
        <StillWhileLeaving>
          <CurrentScreen />
        </StillWhileLeaving>
        <Toasts />
      </main>
      {isCreatingAgent && <NewAgentDialog />}
      <TrustDialog />
      <ChangeDialogs />
      <Shortcuts />
    </div>
  );
}

/** A key or click that is meant for the next agent must not reach the last one. */
function StillWhileLeaving({ children }: { children: ReactNode }): ReactElement {
  const isLeaving = useShown((shown) => shown.isLeaving);
  return (
    <div className="contents" inert={isLeaving}>
      {children}
    </div>
  );
}

function CurrentScreen(): ReactElement {
  const screen = useNavigation((navigation) => navigation.screen);
  const agentId = useShown((shown) => shown.agentId);
  const status = useFleet((fleet) => (agentId === null ? undefined : fleet.agents.get(agentId)));
  const { Screen } = SCREENS.find(({ id }) => id === screen) ?? SCREENS[0];
  return (
    <ErrorBoundary key={status?.id ?? screen}>{status ? <AgentScreen status={status} /> : <Screen />}</ErrorBoundary>
  );
}

function FleetProblem(): ReactElement | null {
  const problem = useFleet((fleet) => fleet.status?.problem);
  if (!problem) return null;
  return (
    <div className="px-6 pt-4">
      <ProblemNotice problem={problem} />
    </div>
  );
}
