import { type Draft, reached } from './draft.ts';

/** Starts what a stage must find out between turns, whether or not a tick is due. True while all else must wait. */
export function keepProbe(draft: Draft, justInspected: boolean): boolean {
  const { state, world } = draft;
  const { probeAt, needChild } = world.stages;
  if (state.probe !== null) return true;
  if (probeAt === null || state.want !== 'running' || state.isPreparing || state.ownHold !== null) return false;
  if (world.toolsSettling) return false;
  const isInPlace = state.child.phase === 'ready' || (state.parked && !needChild);
  if (!isInPlace || !reached(draft, probeAt)) return false;
  if (justInspected) state.probe = 'running';
  draft.effects.push({ type: justInspected ? 'probe' : 'inspect' });
  return true;
}

export function cancelProbe(draft: Draft): void {
  if (draft.state.probe !== 'running') return;
  draft.state.probe = 'cancelled';
  draft.effects.push({ type: 'cancel-stages' });
}
