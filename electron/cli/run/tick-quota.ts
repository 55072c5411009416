import type { ApiClient } from '../../../shared/api/contract.ts';
import type { Entry } from '../../../shared/ledger.ts';
import { must } from '../failure.ts';

/** Whether this row is one of the N ticks of a run that began at `since`. */
export function countsAsTick({ kind, outcome, reasonCode, startedAt }: Entry, since: number): boolean {
  return kind === 'tick' && outcome !== 'missed' && reasonCode !== 'not-sent' && startedAt >= since;
}

/** Stops an agent at the end of its last tick, while others may still have theirs to come. */
export async function stopAfterTicks(api: ApiClient, agentId: number, ticks: number): Promise<void> {
  const { triggers } = must(await api.call('agents.get', { agentId })).definition;
  // An interval leaves time to stop it. Any other trigger can start the next tick in the instant that one ends.
  let needsPause = triggers.some((trigger) => !('every' in trigger));
  let ticksLeft = ticks;
  const since = Date.now();

  api.onPushes((pushes) => {
    for (const push of pushes) {
      if (push.type !== 'entry' || push.entry.agentId !== agentId || !countsAsTick(push.entry, since)) continue;
      if (push.entry.endedAt !== null) {
        if (--ticksLeft === 0) void api.call('agents.act', { agentId, action: 'stop' });
      } else if (ticksLeft === 1 && needsPause) {
        needsPause = false;
        void api.call('agents.act', { agentId, action: 'pause' });
      }
    }
  });
}
