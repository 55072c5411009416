import { create } from 'zustand';
import { HERE, machineOf, type MachineStatus } from '../../shared/machines.ts';
import { desktop } from './api.ts';
import { onPushes } from './pushes.ts';
import { toastProblem } from './toasts.ts';

interface Machines {
  /** This computer is among them only while the window is a guest of `tickwork run`. */
  all: MachineStatus[];
  /** By machine, how often it has connected. */
  returns: Record<number, number>;
  /** By method, how often another machine's share of its answer has come. */
  shares: Record<string, number>;
}

export const useMachines = create<Machines>(() => ({ all: [], returns: {}, shares: {} }));

export async function loadMachines(): Promise<void> {
  const before = useMachines.getState().all;
  const listed = await desktop('machines.list', {});
  if (!listed.ok) toastProblem(listed.problem);
  else if (useMachines.getState().all === before) useMachines.setState({ all: listed.value });
}

export function otherMachines({ all }: Machines): MachineStatus[] {
  return all.filter(({ number }) => number !== HERE);
}

/** Grows when the agent's machine is back, and what was asked of it meanwhile is to be asked again. */
export function useReturns(agentId: number): number {
  return useMachines(({ returns }) => returns[machineOf(agentId)] ?? 0);
}

/** Grows when other machines would answer this question differently. */
export function useMachineNews(method: string, agentId: number | undefined): number {
  return useMachines(({ returns, shares }) => {
    if (agentId !== undefined) return returns[machineOf(agentId)] ?? 0;
    return Object.values(returns).reduce((sum, count) => sum + count, shares[method] ?? 0);
  });
}

onPushes((pushes) => {
  for (const push of pushes) {
    const { all, returns, shares } = useMachines.getState();
    if (push.type === 'outdated')
      useMachines.setState({ shares: { ...shares, [push.method]: (shares[push.method] ?? 0) + 1 } });
    if (push.type !== 'machines') continue;
    const wasConnected = (number: number): boolean =>
      all.some((before) => before.number === number && before.state === 'connected');
    const back = push.machines.filter(({ number, state }) => state === 'connected' && !wasConnected(number));
    const numbers = [...back.map(({ number }) => number), ...(push.missedOn === null ? [] : [push.missedOn])];
    const counts = Object.fromEntries(numbers.map((number) => [number, (returns[number] ?? 0) + 1]));
    useMachines.setState({ all: push.machines, returns: { ...returns, ...counts } });
  }
});
