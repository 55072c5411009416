import { create } from 'zustand';
import { onPushes } from './pushes.ts';

/** Counted outside any component, since a query is asked before its component can listen. */
const useCounts = create<Record<string, number>>(() => ({}));

/** Grows with each such push for the agent: a version for `useQuery`. */
export function usePushCount(type: 'scope' | 'triggers' | 'changes', agentId: number): number {
  return useCounts((counts) => counts[`${type} ${agentId}`] ?? 0);
}

onPushes((pushes) => {
  for (const push of pushes) {
    if (push.type !== 'scope' && push.type !== 'triggers' && push.type !== 'changes') continue;
    const key = `${push.type} ${push.agentId}`;
    useCounts.setState((counts) => ({ [key]: (counts[key] ?? 0) + 1 }));
  }
});
