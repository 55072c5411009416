import type { MemoryUse } from '../../shared/api/memory.ts';
import { usePeriod } from './clock.ts';
import { useFleet } from './fleet.ts';
import { useQuery } from './query.ts';

/** Memory changes slowly, and each reading walks the system's process table. */
const POLL_MS = 5000;

/** Of every agent that has a process. */
export function useMemory(): MemoryUse[] | undefined {
  const processes = useFleet(({ agents }) =>
    [...agents.values()].map(({ pid, state }) => [pid, state === 'starting']).join(),
  );
  return useQuery('fleet.memory', {}, `${usePeriod(POLL_MS)} ${processes}`).value;
}
