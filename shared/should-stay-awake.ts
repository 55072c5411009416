import type { AgentStatus } from './status.ts';

/** Always during a turn. Between turns only if the user wants it, and never at the battery's cost. */
export function shouldStayAwake(
  agents: Pick<AgentStatus, 'want' | 'workingSince'>[],
  { keepAwake, isOnBattery }: { keepAwake: boolean; isOnBattery: boolean },
): boolean {
  if (agents.some(({ workingSince }) => workingSince !== null)) return true;
  return keepAwake && !isOnBattery && agents.some(({ want }) => want === 'running');
}
