import { formatDuration, SECOND_MS } from '../../../../shared/duration.ts';
import { counted } from '../../../../shared/format.ts';
import type { Draft } from './draft.ts';
import type { Policy } from './policy.ts';
import { cronAfter, intervalMs, makeDue, scheduledKindAt } from './schedule.ts';
import { isOn } from './state.ts';

/** A shorter gap is a busy machine, and its ticks are merely late. */
const SLEEP_MS = 10 * SECOND_MS;
/** Past this many missed cron times, the rest are estimated from their pace. */
const MAX_CRON_STEPS = 2000;

/** Time that passed while nothing ran is held against nobody. */
export function timeJumped(draft: Draft, byMs: number): void {
  const { state, world } = draft;
  const { turn, child } = state;
  if (turn !== null) {
    state.turn = {
      ...turn,
      timedFrom: turn.timedFrom + byMs,
      listeningFrom: world.now,
      waitingForPersonSince: turn.waitingForPersonSince === null ? null : turn.waitingForPersonSince + byMs,
      stop: turn.stop && { ...turn.stop, askedAt: world.now },
    };
  }
  state.backgroundListeningFrom = null;
  state.untimedMs += byMs;
  if (state.untimedUpTo !== null) state.untimedUpTo += byMs;
  if (child.phase === 'starting' || child.phase === 'ending') state.child = { ...child, since: world.now };
  if (byMs <= 0) turnBack(draft, byMs);
  else if (byMs >= SLEEP_MS && isOn(state) && state.want === 'running' && state.takeOver === null)
    catchUp(draft, 'asleep');
}

/** One `missed` row for all that came due in a gap, and one tick to make up for it. */
export function catchUp(draft: Draft, gap: 'asleep' | 'closed'): void {
  const { state, world } = draft;
  const { now, policy } = world;
  const everyMs = intervalMs(policy, state.quietTicks);
  // A cut tick has no end to count from.
  const intervalAt = state.nextIntervalAt ?? (state.cutTickAt ?? Infinity) + (everyMs ?? Infinity);
  const cronAt = state.nextCronAt ?? Infinity;
  const dueAt = Math.min(intervalAt, cronAt);
  state.nextCronAt = cronAfter(policy, now);
  if (everyMs === null) state.nextIntervalAt = null;

  const count =
    (intervalAt <= now && everyMs !== null ? 1 + Math.floor((now - intervalAt) / everyMs) : 0) +
    countCronTimes(policy, cronAt, now);
  if (count === 0) return;

  const trigger = cronAt < intervalAt ? scheduledKindAt(policy, cronAt) : 'every';
  const why = gap === 'asleep' ? 'the computer slept' : 'Tickwork was closed';
  const reason = `${counted(count, 'tick')} came due over ${formatDuration(now - dueAt)} while ${why}`;
  draft.effects.push({
    type: 'record-tick',
    trigger,
    dueAt,
    count,
    verdict: { outcome: 'missed', reasonCode: gap, reason },
  });
  makeDue(draft, trigger, now);
  state.nextIntervalAt = null;
  state.notBefore = Math.max(state.notBefore, now + world.admission.staggerMs);
}

/** Waits keep their length when the clock is set back; cron follows the new clock. */
function turnBack({ state, world }: Draft, byMs: number): void {
  if (state.nextIntervalAt !== null) state.nextIntervalAt += byMs;
  // A time that is due this instant must not be passed over.
  if (state.nextCronAt === null || state.nextCronAt > world.now) state.nextCronAt = cronAfter(world.policy, world.now);
  state.notBefore += byMs;
  state.spawnAfter += byMs;
  state.lastModelAt += byMs;
  state.deaths = state.deaths.map((at) => at + byMs);
  if (state.ownHold !== null) {
    const { until, retryAt } = state.ownHold;
    state.ownHold = { ...state.ownHold, until: until && until + byMs, retryAt: retryAt && retryAt + byMs };
  }
}

function countCronTimes(policy: Policy, first: number, now: number): number {
  if (policy.schedules.length === 0) return 0;
  let count = 0;
  for (let at = first; at <= now; at = cronAfter(policy, at) ?? Infinity) {
    if (count === MAX_CRON_STEPS) return Math.round((count * (now - first)) / (at - first));
    count += 1;
  }
  return count;
}
