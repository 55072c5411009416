import { useEffect } from 'react';
import type { MemoryUse } from '../../shared/api/memory.ts';
import { useFleet } from './fleet.ts';
import { useQuery } from './query.ts';

/** Memory changes slowly, and each reading walks the system's process table. */
const POLL_MS = 5000;

/** Of every agent that has a process. It is read only while the window is visible. */
export function useMemory(): MemoryUse[] | undefined {
  const processes = useFleet(({ agents }) =>
    document.hidden ? '' : [...agents.values()].map(({ pid, state }) => [pid, state === 'starting']).join(),
  );
  const { value, refresh } = useQuery('fleet.memory', {}, processes);
  useEffect(() => {
    const refreshIfVisible = (): void => {
      if (!document.hidden) refresh();
    };
    const timer = setInterval(refreshIfVisible, POLL_MS);
    document.addEventListener('visibilitychange', refreshIfVisible);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', refreshIfVisible);
    };
  }, [refresh]);
  return value;
}
