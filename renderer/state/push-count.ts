import { create } from 'zustand';
import { onPushes } from './pushes.ts';

const COUNTED = ['scope', 'triggers', 'changes', 'trial', 'pins'] as const;

/** Counted outside any component, since a query is asked before its component can listen. */
const useCounts = create<Record<string, number>>(() => ({}));

/** Grows with each such push for the agent: a version for `useQuery`. */
export function usePushCount(type: (typeof COUNTED)[number], agentId: number): number {
  return useCounts((counts) => counts[`${type} ${agentId}`] ?? 0);
}

onPushes((pushes) => {
  for (const push of pushes) {
    if (!('agentId' in push) || !COUNTED.some((type) => type === push.type)) continue;
    const key = `${push.type} ${push.agentId}`;
    useCounts.setState((counts) => ({ [key]: (counts[key] ?? 0) + 1 }));
  }
});
