import { watchBackground } from './background.ts';
import { endChild, keepChild } from './child.ts';
import { settleConversation } from './conversation.ts';
import type { Draft } from './draft.ts';
import { announceHolds, expireOwnHold } from './holds.ts';
import { cancelProbe } from './probe.ts';
import { cancelPreparing, collectDue } from './schedule.ts';
import { startWork } from './start-work.ts';
import { isOn } from './state.ts';
import { APP_CLOSED, STOPPED_BY_PERSON } from './verdict.ts';
import { stopTurn, watchTurn } from './watchdog.ts';

export function advance(draft: Draft, justInspected: boolean): void {
  const { state } = draft;
  if (!isOn(state)) {
    stopTurn(draft, state.want === 'stopped' ? STOPPED_BY_PERSON : APP_CLOSED);
    windDown(draft);
    return;
  }
  if (state.takeOver !== null) {
    watchBackground(draft);
    windDown(draft);
    return;
  }
  expireOwnHold(draft);
  announceHolds(draft);
  collectDue(draft);
  watchBackground(draft);
  watchTurn(draft);
  if (state.turn !== null || state.finishing !== null) return;
  keepChild(draft);
  startWork(draft, justInspected);
  watchTurn(draft);
}

/** Toward no child at all, once the running turn has ended. */
function windDown(draft: Draft): void {
  const { state } = draft;
  cancelPreparing(draft);
  cancelProbe(draft);
  // When only the app is closing, a due tick is remembered for the next launch.
  if (state.want === 'stopped' || state.takeOver !== null) state.due = null;
  state.slotWantedAt = null;
  watchTurn(draft);
  if (state.turn !== null || state.finishing !== null) return;
  endChild(draft);
  if (state.child.phase !== 'none' || state.probe !== null || state.takeOver === 'handed') return;
  settleConversation(draft);
  if (state.takeOver === 'asked') state.takeOver = 'handed';
}
