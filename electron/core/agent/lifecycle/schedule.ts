import type { TriggerKind, Verdict } from '../../../../shared/ledger.ts';
import { type ActiveHours, isActiveAt, nextActiveAt } from '../../../../shared/triggers/active-hours.ts';
import { type Draft, reached } from './draft.ts';
import { isScheduled, type Policy } from './policy.ts';
import { isInTick } from './state.ts';

export function collectDue(draft: Draft): void {
  const { state, world } = draft;
  if (state.want !== 'running') return;
  // Its events were discarded while it waited.
  if (
    state.due &&
    world.policy.eventKinds.includes(state.due.trigger) &&
    world.waitingEvent === null &&
    !state.isPreparing
  )
    state.due = null;
  const tickPending = state.due !== null || isInTick(state);
  if (!tickPending && world.policy.intervals.length > 0) state.nextIntervalAt ??= world.now;

  if (state.nextCronAt !== null && reached(draft, state.nextCronAt)) {
    makeDue(draft, scheduledKindAt(world.policy, state.nextCronAt), state.nextCronAt);
    state.nextCronAt = cronAfter(world.policy, world.now);
    reached(draft, state.nextCronAt ?? Infinity);
  }
  // Outside active hours an event waits, since skipping its tick would lose it.
  if (world.waitingEvent !== null && !isInTick(state)) {
    const { activeHours } = world.policy;
    if (isActiveAt(activeHours, world.now)) makeDue(draft, world.waitingEvent.trigger, world.waitingEvent.since);
    else reached(draft, nextActiveAt(activeHours, world.now));
  }
  if (state.nextIntervalAt !== null && reached(draft, state.nextIntervalAt)) {
    makeDue(draft, 'every', state.nextIntervalAt);
    state.nextIntervalAt = null;
  }
}

/** Triggers that fire while a tick is pending merge into it. Wake wins, because it passes the gate. */
export function makeDue(draft: Draft, trigger: TriggerKind, dueAt: number): void {
  const { state, world } = draft;
  state.due ??= { trigger, dueAt, isPrepared: false, heldBack: false };
  // The clock's tick is owed whatever becomes of the events.
  if (isScheduled(world.policy, trigger) && world.policy.eventKinds.includes(state.due.trigger))
    state.due = { ...state.due, trigger };
  if (trigger !== 'wake') return;
  cancelPreparing(draft);
  state.due = { ...state.due, trigger };
}

export function dropDue(draft: Draft): void {
  cancelPreparing(draft);
  draft.state.due = null;
}

export function cancelPreparing(draft: Draft): void {
  if (draft.state.isPreparing) draft.effects.push({ type: 'cancel-stages' });
  draft.state.isPreparing = false;
}

/** Ends the due tick without the model. */
export function recordTick(draft: Draft, verdict: Verdict): void {
  const { due } = draft.state;
  if (due === null) return;
  draft.effects.push({ type: 'record-tick', trigger: due.trigger, dueAt: due.dueAt, count: 1, verdict });
  draft.state.due = null;
  scheduleAfterTick(draft, verdict);
}

export function scheduleAfterTick(draft: Draft, { outcome, reasonCode }: Verdict): void {
  const { state, world } = draft;
  if (outcome === 'idle' || reasonCode === 'gate-empty') state.quietTicks += 1;
  else if (outcome === 'worked' || reasonCode === 'outside-hours') state.quietTicks = 0;
  const waitMs = intervalMs(world.policy, state.quietTicks);
  // A long interval may never again end inside the hours, so the tick that they kept back runs when they open.
  const opensAt = reasonCode === 'outside-hours' ? nextActiveAt(world.policy.activeHours, world.now) : Infinity;
  state.nextIntervalAt = waitMs === null ? null : Math.min(world.now + waitMs, opensAt);
  reached(draft, state.nextIntervalAt ?? Infinity);
}

/** After a pause or an edit. What came due meanwhile is not owed, and a shorter interval applies at once. */
export function reschedule(draft: Draft): void {
  const { state, world } = draft;
  state.nextCronAt = cronAfter(world.policy, world.now);
  const waitMs = intervalMs(world.policy, state.quietTicks);
  if (waitMs === null) state.nextIntervalAt = null;
  else if (state.nextIntervalAt !== null) {
    state.nextIntervalAt = Math.min(Math.max(state.nextIntervalAt, world.now), world.now + waitMs);
  }
}

/** A tick that was waiting for the old hours to open waits for the new ones. */
export function followHours({ state, world }: Draft, before: ActiveHours | null): void {
  if (state.nextIntervalAt === nextActiveAt(before, world.now))
    state.nextIntervalAt = nextActiveAt(world.policy.activeHours, world.now);
}

export function intervalMs({ intervals }: Policy, quietTicks: number): number | null {
  if (intervals.length === 0) return null;
  return Math.min(
    ...intervals.map(({ everyMs, slowToMs }) => Math.max(everyMs, Math.min(slowToMs, everyMs * 2 ** quietTicks))),
  );
}

export function cronAfter({ schedules }: Policy, time: number): number | null {
  const times = schedules.map(({ nextAfter }) => nextAfter(time)).filter((next) => next !== null);
  return times.length === 0 ? null : Math.min(...times);
}

/** A time that was stored may be that of a schedule which has been edited since. */
export function scheduledKindAt({ schedules }: Policy, time: number): TriggerKind {
  return (schedules.find(({ nextAfter }) => nextAfter(time - 1) === time) ?? schedules[0])?.kind ?? 'cron';
}
