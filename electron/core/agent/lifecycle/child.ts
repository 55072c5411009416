import { formatDuration, SECOND_MS } from '../../../../shared/duration.ts';
import type { Hold } from '../../../../shared/status.ts';
import { settleConversation } from './conversation.ts';
import { type Draft, note, reached } from './draft.ts';
import { hold, isHeld } from './holds.ts';
import { recheckDelayMs } from './restart-policy.ts';
import { cancelPreparing } from './schedule.ts';

/** The CLI gives a slow MCP server about 30 s. */
const START_TIMEOUT_MS = 120 * SECOND_MS;

/** Asking, killing and sweeping take ten seconds at most. What is left after this has had SIGKILL, and is stuck. */
const END_TIMEOUT_MS = 30 * SECOND_MS;

/** Starts or ends the child as the state calls for. Only between turns. */
export function keepChild(draft: Draft): void {
  const { state, world } = draft;
  const { child } = state;
  if (child.phase === 'ending') return;
  if (child.phase === 'none') {
    settleConversation(draft);
    if (wantsChild(draft) && reached(draft, state.spawnAfter)) startChild(draft);
  } else if (state.requests.newChild || state.ownHold?.child === 'none') {
    endChild(draft);
  } else if (child.phase === 'starting') {
    const since = world.waitsFor === null ? (child.since ?? world.now) : null;
    state.child = { phase: 'starting', since };
    if (since !== null && reached(draft, since + START_TIMEOUT_MS))
      endChild(draft, `not ready after ${formatDuration(START_TIMEOUT_MS)}`);
  } else if (canPark(draft) && !hasWorkForChild(draft) && reached(draft, state.lastModelAt + world.policy.keepWarmMs)) {
    if (world.policy.keepWarmMs > 0)
      note(draft, 'parked', `Process released after ${formatDuration(world.policy.keepWarmMs)} without work`);
    park(draft);
  }
}

export function canPark({ world }: Draft): boolean {
  return !world.stages.needChild && !world.needsChild && !world.progress.backgroundBusy;
}

export function park(draft: Draft): void {
  draft.state.parked = true;
  endChild(draft);
}

export function endChild(draft: Draft, fault: string | null = null): void {
  const { state } = draft;
  if (state.child.phase === 'none' || state.child.phase === 'ending') return;
  cancelPreparingWithChild(draft);
  state.child = { phase: 'ending', since: draft.world.now, fault };
  draft.effects.push({ type: 'end-child' });
}

export function watchEndingChild(draft: Draft): void {
  const { state, world } = draft;
  if (state.child.phase !== 'ending' || !reached(draft, state.child.since + END_TIMEOUT_MS)) return;
  state.child = { ...state.child, since: world.now };
  reached(draft, world.now + END_TIMEOUT_MS);
  note(draft, 'warning', `Gave up waiting for the process to end after ${formatDuration(END_TIMEOUT_MS)}`);
  draft.effects.push({ type: 'abandon-child' });
}

/** Nothing more may be sent to it, though what it started may take seconds to end. */
export function childExited(draft: Draft, how: string): void {
  const { state, world } = draft;
  if (state.child.phase === 'none' || state.child.phase === 'ending') return;
  cancelPreparingWithChild(draft);
  state.child = { phase: 'ending', since: world.now, fault: how };
}

export function childOutdated(draft: Draft, why: string): void {
  const { state } = draft;
  // The change may be just what a hold was waiting for.
  if (state.ownHold !== null && state.ownHold.child !== 'keep') {
    if (state.ownHold.child === 'none') state.ownHold = null;
    state.spawnAfter = 0;
  }
  if (state.child.phase === 'none' || state.requests.newChild) return;
  state.requests = { ...state.requests, newChild: true };
  if (state.child.phase === 'ready') note(draft, 'restarted', `New process between ticks: ${why}`);
}

export function childReady({ state }: Draft): void {
  if (state.child.phase !== 'starting') return;
  state.child = { phase: 'ready' };
  if (state.ownHold?.child === 'retry') state.ownHold = null;
}

export function childRefused(draft: Draft, refusal: Hold): void {
  draft.state.child = { phase: 'none' };
  holdUntilStartable(draft, refusal);
}

export function holdUntilStartable(draft: Draft, refusal: Hold): void {
  const { state, world } = draft;
  state.parked = false;
  state.spawnAfter = world.now + recheckDelayMs(world.now - (state.ownHold?.since ?? world.now));
  hold(draft, { ...refusal, retryAt: state.spawnAfter }, 'retry');
}

/** A step that the child does, such as a tool gate, goes with it. */
export function cancelPreparingWithChild(draft: Draft): void {
  if (draft.world.stages.needChild) cancelPreparing(draft);
}

function wantsChild(draft: Draft): boolean {
  const { state, world } = draft;
  if (state.ownHold?.child === 'none') return false;
  return !state.parked || world.needsChild || hasWorkForChild(draft);
}

function hasWorkForChild(draft: Draft): boolean {
  const { due, messages } = draft.state;
  if (isHeld(draft)) return false;
  if (messages.length > 0) return true;
  return due !== null && (due.trigger === 'wake' || due.isPrepared || draft.world.stages.needChild);
}

function startChild(draft: Draft): void {
  const { state, world } = draft;
  state.parked = false;
  state.child = { phase: 'starting', since: world.now };
  reached(draft, world.now + START_TIMEOUT_MS);
  const { sessionId, forkOf } = state.conversation;
  if (sessionId === null && forkOf !== undefined)
    draft.effects.push({ type: 'start-child', resume: forkOf, fork: true });
  else draft.effects.push({ type: 'start-child', resume: sessionId });
}
