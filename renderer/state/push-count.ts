import { useEffect, useState } from 'react';
import { onPushes } from './pushes.ts';

/** Grows with each batch that holds such a push for the agent: a version for `useQuery`. */
export function usePushCount(type: 'scope' | 'waking', agentId: number): number {
  const [count, setCount] = useState(0);
  useEffect(
    () =>
      onPushes((pushes) => {
        if (pushes.some((push) => push.type === type && push.agentId === agentId)) setCount((before) => before + 1);
      }),
    [type, agentId],
  );
  return count;
}
