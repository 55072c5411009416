import { machineOf } from '../../shared/machines.ts';
import { onPushes } from './pushes.ts';
import { showLatest } from './timeline-feed.ts';
import { useTimeline } from './timeline.ts';

/** Fetches the timeline again when its machine is back, unless all that happened meanwhile has been replayed. */
export function recoverTimeline(): void {
  onPushes((pushes) => {
    const { agentId, problem } = useTimeline.getState();
    if (agentId === null) return;
    const machine = machineOf(agentId);
    for (const push of pushes) {
      if (push.type !== 'machines') continue;
      const isBack = push.machines.some(({ number, state }) => number === machine && state === 'connected');
      if (push.missedOn === machine || (isBack && problem !== null)) void showLatest();
    }
  });
}
