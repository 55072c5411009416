import { Unplug } from 'lucide-react';
import type { ReactElement } from 'react';
import { HERE, machineOf, type MachineStatus } from '../../../shared/machines.ts';
import { describeProblem } from '../../../shared/problem.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { desktop } from '../../state/api.ts';
import { useToday } from '../../state/clock.ts';
import { launch } from '../../state/launch.ts';
import { useMachines } from '../../state/machines.ts';
import { openScreen } from '../../state/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { TONE_MARK } from '../../ui/tone.ts';
import { withCode } from '../../ui/with-code.tsx';

export function MachineState({ machine: { state, lastSeenAt, problem } }: { machine: MachineStatus }): string {
  const today = useToday();
  if (state === 'connecting') return 'Connecting…';
  if (state === 'connected') return problem ? 'Has a problem' : 'Connected';
  return lastSeenAt === null ? 'Connection lost' : `Last seen ${formatMoment(lastSeenAt, today)}`;
}

export function LastSeen({ agentId }: { agentId: number }): ReactElement | null {
  const machine = useMachineOf(agentId);
  return machine ? <MachineState machine={machine} /> : null;
}

/** Above the list of what needs the user, which says nothing of these. */
export function LostMachines(): ReactElement | null {
  const lost = useMachines(({ all }) => all).filter(({ state }) => state === 'lost');
  if (!lost[0]) return null;
  return (
    <Notice actions={<Reconnect machine={lost[0]} />}>
      {lost.map((machine) => (
        <p key={machine.number}>
          What needs you on <b className="font-semibold">{machine.name}</b> is not known.{' '}
          <span className="text-muted">
            <MachineState machine={machine} />.
          </span>
        </p>
      ))}
    </Notice>
  );
}

/** For the sidebar: each machine that is not simply connected. Its agents may never have been seen. */
export function TroubledMachines(): ReactElement {
  const machines = useMachines(({ all }) => all).filter(({ state, problem }) => state !== 'connected' || problem);
  return (
    <ul aria-label="Machines out of reach" className="max-h-32 shrink-0 overflow-y-auto border-t p-2.5 empty:hidden">
      {machines.map((machine) => (
        <li key={machine.number}>
          <button
            title={machine.problem ? describeProblem(machine.problem) : undefined}
            className="flex w-full items-center gap-2 rounded-lg px-2.5 py-1 text-left text-sm hover:bg-hover/60"
            onClick={() => openScreen('settings')}
          >
            <Unplug size={13} className={`shrink-0 ${TONE_MARK[machine.problem ? 'warn' : 'plain']}`} />
            <span className="truncate font-semibold">{machine.name}</span>
            <span className="ml-auto shrink-0 text-muted">
              <MachineState machine={machine} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Above an agent whose machine is lost or in trouble. */
export function MachineNotice({ agentId }: { agentId: number }): ReactElement | null {
  const machine = useMachineOf(agentId);
  if (!machine?.problem) return null;
  const isLost = machine.state === 'lost';
  return (
    <div className="basis-full">
      <Notice actions={isLost && <Reconnect machine={machine} />}>
        <p>{withCode(machine.problem.cause)}</p>
        <p className="text-muted">
          {isLost && (
            <>
              <MachineState machine={machine} />, and shown as it was then.{' '}
            </>
          )}
          {withCode(machine.problem.remedy)}
        </p>
      </Notice>
    </div>
  );
}

export function Reconnect({ machine }: { machine: MachineStatus }): ReactElement {
  if (machine.number === HERE) return <Button onClick={() => launch('take-over')}>Run agents in this window</Button>;
  return <Button onClick={() => desktop('machines.retry', {})}>Try now</Button>;
}

function useMachineOf(agentId: number): MachineStatus | undefined {
  return useMachines(({ all }) => all.find(({ number }) => number === machineOf(agentId)));
}
