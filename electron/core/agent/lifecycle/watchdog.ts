import { formatDuration, MINUTE_MS, SECOND_MS } from '../../../../shared/duration.ts';
import { counted, formatUsd } from '../../../../shared/format.ts';
import type { Verdict } from '../../../../shared/ledger.ts';
import { endChild } from './child.ts';
import { type Draft, reached } from './draft.ts';
import type { Turn } from './state.ts';
import { failed } from './verdict.ts';
import type { Usage } from './world.ts';

/** A healthy child answers an interrupt in under 0.1 s. After this it is ended. */
const INTERRUPT_GRACE_MS = 5 * SECOND_MS;
/** A clear needs no model, so the agent's own limits say nothing about it. */
const CLEAR_SILENCE_MS = 6 * MINUTE_MS;

type Clocks = Pick<Turn, 'timedFrom' | 'listeningFrom'>;

export function watchTurn(draft: Draft): void {
  const { state, world } = draft;
  if (state.turn === null) return;
  state.turn = pauseClockForPerson(state.turn, world.progress.waitingForPerson, world.now);
  const { stop } = state.turn;
  if (stop === null) {
    const verdict = whyStop(draft, state.turn);
    if (verdict !== null) stopTurn(draft, verdict);
  } else if (reached(draft, stop.askedAt + INTERRUPT_GRACE_MS)) {
    endChild(draft, stop.verdict.outcome === 'failed' ? 'ended because it ignored an interrupt' : null);
  }
}

/** Also cuts short the stages after a turn. */
export function stopTurn(draft: Draft, verdict: Verdict): void {
  const { state, world } = draft;
  if (state.finishing?.isCancelled === false) {
    state.finishing = { ...state.finishing, isCancelled: true };
    draft.effects.push({ type: 'cancel-stages' });
  }
  if (state.turn?.stop !== null) return;
  state.turn = { ...state.turn, stop: { verdict, askedAt: world.now } };
  reached(draft, world.now + INTERRUPT_GRACE_MS);
  draft.effects.push({ type: 'interrupt' });
}

/** `usage` is null where the limits of a tick do not apply, and `clocks` while a person is being waited for. */
export function brokenLimit(draft: Draft, usage: Usage | null, clocks: Clocks | null): Verdict | null {
  const { policy } = draft.world;
  if (usage !== null && usage.costUsd >= policy.usdPerTick) {
    return failed('usd-per-tick', `Stopped at its limit of ${formatUsd(policy.usdPerTick)} a tick`);
  }
  if (usage !== null && usage.replies > policy.turnsPerTick) {
    return failed('turns-per-tick', `Stopped at its limit of ${counted(policy.turnsPerTick, 'model turn')} a tick`);
  }
  if (clocks === null) return null;
  const silence = silentFor(draft, clocks, policy.silenceMs);
  if (silence !== null || !reached(draft, clocks.timedFrom + policy.tickTimeoutMs)) return silence;
  return failed('timeout', `Stopped at its time limit of ${formatDuration(policy.tickTimeoutMs)}`);
}

function whyStop(draft: Draft, turn: Turn): Verdict | null {
  const { progress, admission } = draft.world;
  const clocks = turn.waitingForPersonSince === null ? turn : null;
  if (turn.kind === 'clear') return clocks && silentFor(draft, clocks, CLEAR_SILENCE_MS);
  if (admission.cutOff) return failed(admission.cutOff.code, admission.cutOff.cause);
  // A tick that began in this very step has no progress of its own yet.
  const hasUsage = turn.kind === 'tick' && !draft.effects.some(({ type }) => type === 'start-tick');
  return brokenLimit(draft, hasUsage ? progress : null, clocks);
}

function silentFor(draft: Draft, { listeningFrom }: Clocks, silenceMs: number): Verdict | null {
  const { progress, now } = draft.world;
  if (draft.world.waitsFor !== null) return null;
  const heardAt = Math.max(listeningFrom, progress.lastOutputAt);
  if (!reached(draft, heardAt + silenceMs)) return null;
  return failed('silence', `Stopped after ${formatDuration(now - heardAt)} with no output`);
}

function pauseClockForPerson(turn: Turn, waiting: boolean, now: number): Turn {
  const since = turn.waitingForPersonSince;
  if (waiting === (since !== null)) return turn;
  if (since === null) return { ...turn, waitingForPersonSince: now };
  return { ...turn, waitingForPersonSince: null, timedFrom: turn.timedFrom + now - since, listeningFrom: now };
}
