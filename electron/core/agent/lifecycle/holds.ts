import { describeProblem } from '../../../../shared/problem.ts';
import type { Hold } from '../../../../shared/status.ts';
import { type Draft, note, reached } from './draft.ts';
import type { AgentState, OwnHold } from './state.ts';
import type { World } from './world.ts';

/** It comes and goes with every tick, and its `skipped` row says enough. */
const UNANNOUNCED = 'ticks-per-hour';

export function holdsOn(state: AgentState, { admission }: Pick<World, 'admission'>): readonly Hold[] {
  return state.ownHold === null ? admission.holds : [state.ownHold, ...admission.holds];
}

export function isHeld({ state, world }: Draft): boolean {
  return state.ownHold !== null || world.admission.holds.length > 0;
}

export function hold(draft: Draft, what: Hold, child: OwnHold['child']): void {
  draft.state.ownHold = { ...what, child, since: draft.state.ownHold?.since ?? draft.world.now };
}

export function expireOwnHold(draft: Draft): void {
  const { ownHold } = draft.state;
  if (ownHold === null || ownHold.child === 'retry') return;
  if (reached(draft, ownHold.until ?? ownHold.retryAt ?? Infinity)) draft.state.ownHold = null;
}

/** One line when a hold begins, and one when the last has ended. */
export function announceHolds(draft: Draft): void {
  const { state, world } = draft;
  for (const { until } of world.admission.holds) reached(draft, until ?? Infinity);
  const holds = holdsOn(state, world).filter(({ code }) => code !== UNANNOUNCED);
  if (holds.length === 0 && state.announcedHolds.length === 0) return;
  for (const each of holds) {
    if (!state.announcedHolds.includes(each.code)) note(draft, 'held', `Held: ${describeProblem(each)}`);
  }
  if (holds.length === 0) note(draft, 'released', 'Trying again after the hold');
  state.announcedHolds = holds.map(({ code }) => code);
}
