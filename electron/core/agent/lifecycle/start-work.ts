import { quietVerdict, type Verdict } from '../../../../shared/ledger.ts';
import { isActiveAt } from '../../../../shared/triggers/active-hours.ts';
import { childOutdated, endChild, holdUntilStartable, keepChild } from './child.ts';
import { finishClear, takeAgentRequests } from './conversation.ts';
import { type Draft, reached } from './draft.ts';
import { applyFailurePolicy } from './failure-policy.ts';
import { holdsOn } from './holds.ts';
import type { Inspection } from './inputs.ts';
import { keepProbe } from './probe.ts';
import { forgiveOldDeaths } from './restart-policy.ts';
import { cancelPreparing, recordTick } from './schedule.ts';
import type { Due, Turn } from './state.ts';

/** Begins the next thing that is waiting: a clear, then a person's message, then the due tick. */
export function startWork(draft: Draft, justInspected: boolean): void {
  const { state, world } = draft;
  const { slotWantedAt } = state;
  const queuedAt = slotWantedAt ?? world.now;
  state.slotWantedAt = null;
  if (state.child.phase === 'ready' && state.requests.clear !== null) {
    if (state.conversation.sessionId !== null || state.conversation.forkOf !== undefined) {
      beginTurn(draft, 'clear');
      draft.effects.push({ type: 'send-clear' });
      return;
    }
    finishClear(draft, null);
  }

  const [hold] = holdsOn(state, world);
  if (hold) holdBack(draft, hold.cause);
  if (keepProbe(draft, justInspected) || hold) return;
  if (world.toolsSettling) {
    state.slotWantedAt = slotWantedAt;
    return;
  }
  const [message, ...laterMessages] = state.messages;
  const due = message ? null : clearedDue(draft, justInspected);
  if ((!message && !due) || state.child.phase !== 'ready') return;

  if (!world.admission.hasSlot) {
    state.slotWantedAt = queuedAt;
  } else if (!justInspected) {
    state.slotWantedAt = queuedAt;
    draft.effects.push({ type: 'inspect' });
  } else if (message) {
    state.messages = laterMessages;
    beginTurn(draft, message.kind, message);
    draft.effects.push({ type: 'send-message', message });
  } else if (due) {
    state.due = null;
    state.nextIntervalAt = null;
    beginTurn(draft, 'tick', due);
    draft.effects.push({
      type: 'start-tick',
      trigger: due.trigger,
      dueAt: due.dueAt,
      opening: !state.conversation.opened,
    });
  }
}

export function inspected(draft: Draft, { asked, outdated, hold }: Inspection): void {
  if (draft.state.turn !== null || draft.state.finishing !== null) return;
  if (hold !== null) {
    holdUntilStartable(draft, hold);
    endChild(draft);
    return;
  }
  takeAgentRequests(draft, asked);
  if (outdated !== null) childOutdated(draft, outdated);
}

export function prepared(draft: Draft, verdict: Verdict | null): void {
  const { state } = draft;
  if (!state.isPreparing || state.due === null) return;
  state.isPreparing = false;
  if (verdict === null) {
    state.due = { ...state.due, isPrepared: true };
    return;
  }
  const { trigger } = state.due;
  recordTick(draft, verdict);
  forgiveOldDeaths(draft);
  applyFailurePolicy(draft, { verdict, trigger, blocked: null });
}

/** The due tick, once its back-off, the active hours and its stages have all let it through. */
function clearedDue(draft: Draft, justInspected: boolean): Due | null {
  const { state, world } = draft;
  if (state.due === null || state.isPreparing) return null;
  if (state.due.heldBack) state.due = { ...state.due, dueAt: world.now, heldBack: false };
  const { trigger, isPrepared } = state.due;
  if (isPrepared) return state.due;
  if (trigger !== 'wake' && !reached(draft, state.notBefore)) return null;

  if (trigger !== 'wake' && !isActiveAt(world.policy.activeHours, world.now)) {
    recordTick(draft, quietVerdict('outside-hours'));
  } else if (!world.stages.haveWorkBefore(trigger)) {
    state.due = { ...state.due, isPrepared: true };
    if (state.child.phase === 'none') keepChild(draft);
    return state.due;
  } else if (state.child.phase === 'ready' || (!world.stages.needChild && state.parked)) {
    state.isPreparing = justInspected;
    draft.effects.push(justInspected ? { type: 'prepare-tick', trigger } : { type: 'inspect' });
  }
  return null;
}

/** A hold leaves one row, however long it lasts. */
function holdBack(draft: Draft, cause: string): void {
  const { state } = draft;
  if (state.due === null || state.due.heldBack) return;
  cancelPreparing(draft);
  const { trigger, dueAt } = state.due;
  const verdict: Verdict = { outcome: 'skipped', reasonCode: 'held', reason: `Held: ${cause}` };
  draft.effects.push({ type: 'record-tick', trigger, dueAt, count: 1, verdict });
  state.due = { ...state.due, isPrepared: false, heldBack: true };
}

function beginTurn({ state, world }: Draft, kind: Turn['kind'], work: Turn['work'] = null): void {
  const { now } = world;
  state.turn = {
    kind,
    trigger: work && 'trigger' in work ? work.trigger : null,
    work,
    startedAt: now,
    timedFrom: now,
    listeningFrom: now,
    waitingForPersonSince: null,
    stop: null,
  };
}
