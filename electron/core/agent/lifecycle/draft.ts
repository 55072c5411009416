import type { NoteCode } from '../../../../shared/ledger.ts';
import type { Effect } from './effects.ts';
import type { AgentState } from './state.ts';
import type { World } from './world.ts';

/** A step in the making. Its parts assign to `state` and add to `effects`. */
export interface Draft {
  readonly state: AgentState;
  readonly world: World;
  readonly effects: Effect[];
  /** The earliest time that any part is waiting for. */
  wakeAt: number;
}

/** Every comparison with the clock goes through here, so no deadline can lack its timer. */
export function reached(draft: Draft, time: number): boolean {
  if (draft.world.now >= time) return true;
  draft.wakeAt = Math.min(draft.wakeAt, time);
  return false;
}

export function note(draft: Draft, code: NoteCode, text: string): void {
  draft.effects.push({ type: 'note', code, text });
}
