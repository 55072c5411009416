import { formatDuration, MINUTE_MS, SECOND_MS } from '../../../../shared/duration.ts';
import { counted, formatUsd } from '../../../../shared/format.ts';
import type { Verdict } from '../../../../shared/ledger.ts';
import { endChild } from './child.ts';
import { type Draft, reached } from './draft.ts';
import type { Turn } from './state.ts';
import { failed } from './verdict.ts';

/** A healthy child answers an interrupt in under 0.1 s. After this it gets SIGTERM, and then SIGKILL. */
const INTERRUPT_GRACE_MS = 5 * SECOND_MS;
/** A clear needs no model, so the agent's own limits say nothing about it. */
const CLEAR_SILENCE_MS = 6 * MINUTE_MS;

export function watchTurn(draft: Draft): void {
  const { state, world } = draft;
  if (state.turn === null) return;
  state.turn = pauseClockForPerson(state.turn, world.progress.waitingForPerson, world.now);
  const { stop } = state.turn;
  if (stop === null) {
    const verdict = brokenLimit(draft, state.turn);
    if (verdict !== null) stopTurn(draft, verdict);
  } else if (reached(draft, stop.askedAt + INTERRUPT_GRACE_MS)) {
    endChild(draft, stop.verdict.outcome === 'failed' ? 'ended because it ignored an interrupt' : null);
  }
}

export function stopTurn(draft: Draft, verdict: Verdict): void {
  const { state, world } = draft;
  if (state.turn?.stop !== null) return;
  state.turn = { ...state.turn, stop: { verdict, askedAt: world.now } };
  reached(draft, world.now + INTERRUPT_GRACE_MS);
  draft.effects.push({ type: 'interrupt' });
}

function brokenLimit(draft: Draft, turn: Turn): Verdict | null {
  const { policy, progress, admission, now } = draft.world;
  const isClear = turn.kind === 'clear';
  // A turn that began in this very step has no progress of its own yet.
  const hasProgress = !draft.effects.some(({ type }) => type === 'start-tick' || type === 'send-message');
  if (!isClear && admission.cutOff) return failed(admission.cutOff.code, admission.cutOff.cause);
  if (turn.kind === 'tick' && hasProgress) {
    if (progress.costUsd >= policy.usdPerTick) {
      return failed('usd-per-tick', `Stopped at its limit of ${formatUsd(policy.usdPerTick)} a tick`);
    }
    if (progress.replies > policy.turnsPerTick) {
      return failed('turns-per-tick', `Stopped at its limit of ${counted(policy.turnsPerTick, 'model turn')} a tick`);
    }
  }
  if (turn.waitingForPersonSince !== null) return null;
  const silenceMs = isClear ? CLEAR_SILENCE_MS : policy.silenceMs;
  const heardAt = Math.max(turn.listeningFrom, progress.lastOutputAt);
  if (reached(draft, heardAt + silenceMs))
    return failed('silence', `Stopped after ${formatDuration(now - heardAt)} with no output`);
  if (!isClear && reached(draft, turn.timedFrom + policy.tickTimeoutMs)) {
    return failed('timeout', `Stopped at its time limit of ${formatDuration(policy.tickTimeoutMs)}`);
  }
  return null;
}

function pauseClockForPerson(turn: Turn, waiting: boolean, now: number): Turn {
  const since = turn.waitingForPersonSince;
  if (waiting === (since !== null)) return turn;
  if (since === null) return { ...turn, waitingForPersonSince: now };
  return { ...turn, waitingForPersonSince: null, timedFrom: turn.timedFrom + now - since, listeningFrom: now };
}
