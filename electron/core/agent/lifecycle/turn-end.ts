import type { Verdict } from '../../../../shared/ledger.ts';
import { canPark, park } from './child.ts';
import { requestClear, takeAgentRequests } from './conversation.ts';
import type { Draft } from './draft.ts';
import { applyFailurePolicy } from './failure-policy.ts';
import type { ChildEnd, TurnEnd } from './inputs.ts';
import { forgiveOldDeaths } from './restart-policy.ts';
import { makeDue, scheduleAfterTick } from './schedule.ts';
import type { Finishing, Turn } from './state.ts';
import { APP_CLOSED, interrupted, judgeTurn } from './verdict.ts';

export function turnEnded(draft: Draft, end: TurnEnd): void {
  const { state } = draft;
  const { turn } = state;
  if (turn === null) return;
  state.turn = null;
  if (turn.kind === 'clear') {
    // Still asked for, so `/clear` did not change the session. A new child surely has a new one.
    if (state.requests.clear !== null) state.requests = { ...state.requests, newChild: true };
    return;
  }
  state.conversation = {
    ...state.conversation,
    contextTokens: end.contextTokens ?? state.conversation.contextTokens,
    opened: state.conversation.opened || (turn.kind === 'tick' && end.fault === null),
  };
  forgiveOldDeaths(draft);
  takeAgentRequests(draft, end.asked);
  const verdict = judgeTurn(end, turn.stop?.verdict ?? null);
  finish(draft, { turn, blocked: end.did.blocked, wasCut: false, isCancelled: false }, verdict);
}

/** The child went away in mid-turn. */
export function turnCut(draft: Draft, { how, reachedModel }: ChildEnd): void {
  const { turn } = draft.state;
  draft.state.turn = null;
  if (turn === null || turn.kind === 'clear') return;
  const death = reachedModel
    ? interrupted('child-died', `The claude process died (${how})`)
    : interrupted('not-sent', `The claude process died (${how}) before it called the model. The next one does this`);
  finish(draft, { turn, blocked: null, wasCut: true, isCancelled: false }, turn.stop?.verdict ?? death);
  if (!reachedModel) oweAgain(draft, turn);
}

/** What the model never saw waits for the next child, unless a person has called it off. */
function oweAgain(draft: Draft, { work, stop }: Turn): void {
  const { state } = draft;
  const isCalledOff = stop?.verdict.outcome === 'interrupted' && stop.verdict !== APP_CLOSED;
  if (work === null || isCalledOff || state.want === 'stopped') return;
  if ('text' in work) state.messages = [work, ...state.messages];
  else if (state.want === 'running' || work.trigger === 'wake') makeDue(draft, work.trigger, work.dueAt);
}

function finish(draft: Draft, finishing: Finishing, verdict: Verdict): void {
  draft.state.finishing = finishing;
  if (draft.world.stages.haveWorkAfter()) draft.effects.push({ type: 'finish-turn', verdict });
  else finished(draft, verdict);
}

export function finished(draft: Draft, verdict: Verdict): void {
  const { state, world } = draft;
  if (state.finishing === null) return;
  const { turn, blocked, wasCut } = state.finishing;
  state.finishing = null;
  draft.effects.push({ type: 'end-turn', verdict });
  state.lastModelAt = world.now;
  applyFailurePolicy(draft, { verdict, trigger: turn.trigger, blocked });
  if (turn.kind === 'tick') {
    scheduleAfterTick(draft, verdict);
    if (world.policy.clear === 'every-tick') requestClear(draft, 'policy');
  }
  if (wasCut) return;
  if (world.policy.clear !== 'never' && state.conversation.contextTokens >= world.policy.clearAtTokens) {
    requestClear(draft, 'size');
  }
  if (world.policy.keepWarmMs === 0 && canPark(draft)) park(draft);
}
