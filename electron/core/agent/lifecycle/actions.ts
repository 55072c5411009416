import type { Problem } from '../../../../shared/problem.ts';
import type { Action } from '../../../../shared/status.ts';
import { type Draft, note } from './draft.ts';
import { holdsOn } from './holds.ts';
import { cancelProbe } from './probe.ts';
import { cancelPreparing, dropDue, makeDue, recordTick, reschedule } from './schedule.ts';
import { type AgentState, isAtModel, isOn, type Message } from './state.ts';
import { catchUp } from './time-jump.ts';
import { INTERRUPTED_BY_PERSON, RESTARTED_BY_PERSON } from './verdict.ts';
import { stopTurn } from './watchdog.ts';
import type { World } from './world.ts';

/** Why a person cannot send this agent to the model now. */
export function refusalOf(state: AgentState, world: Pick<World, 'admission'>): Problem | null {
  if (state.takeOver !== null) {
    return {
      code: 'taken-over',
      cause: 'Its conversation is open in a terminal.',
      remedy: 'Leave that terminal first.',
    };
  }
  if (state.isDone) {
    return { code: 'done', cause: 'It is done.', remedy: 'Change or remove its `until` command, and Resume.' };
  }
  if (!isOn(state)) return { code: 'stopped', cause: 'It is stopped.', remedy: 'Resume it first.' };
  const [hold] = holdsOn(state, world);
  return hold ? { code: 'held', cause: `It is held: ${hold.cause}`, remedy: hold.remedy } : null;
}

export function act(draft: Draft, action: Action): void {
  const { state, world } = draft;
  switch (action) {
    case 'wake':
      if (refusalOf(state, world) === null) makeDue(draft, 'wake', world.now);
      break;
    case 'interrupt':
      interrupt(draft);
      break;
    case 'clear':
      state.requests = { ...state.requests, clear: 'person', switchTo: null };
      break;
    case 'restart':
      restart(draft);
      break;
    case 'pause':
      if (state.want !== 'running') break;
      state.want = 'paused';
      if (state.due?.trigger !== 'wake') dropDue(draft);
      note(draft, 'paused', 'Paused');
      break;
    case 'stop':
      if (state.want !== 'stopped') note(draft, 'stopped', 'Stopped');
      stop(draft, 'of the stop');
      break;
    case 'resume':
      resume(draft);
      break;
  }
}

export function becomeDone(draft: Draft, summary: string): void {
  draft.state.isDone = true;
  note(draft, 'done', summary);
  stop(draft, 'it is done');
}

/** At launch: as the user left it. */
export function continueAsLeft(draft: Draft): void {
  const { state, world } = draft;
  if (!state.dormant) return;
  state.dormant = false;
  state.lastModelAt = world.now;
  if (state.want === 'running') catchUp(draft, 'closed');
  state.cutTickAt = null;
}

export function say(draft: Draft, message: Message, instead: boolean): void {
  if (instead) stopTurn(draft, INTERRUPTED_BY_PERSON);
  draft.state.messages = [...draft.state.messages, message];
}

export function switchConversation(draft: Draft, sessionId: string): void {
  const { state } = draft;
  const isCurrent = sessionId === state.conversation.sessionId;
  state.requests = {
    clear: null,
    newChild: state.requests.newChild || !isCurrent,
    switchTo: isCurrent ? null : sessionId,
  };
  resume(draft);
}

function stop(draft: Draft, because: string): void {
  const { state } = draft;
  state.want = 'stopped';
  // Sent at some later Resume, it would come as a surprise.
  for (const { text } of state.messages) note(draft, 'warning', `Not sent, because ${because}: ${text}`);
  state.messages = [];
}

function interrupt(draft: Draft): void {
  const { state, world } = draft;
  if (isAtModel(state) || state.finishing !== null) {
    stopTurn(draft, INTERRUPTED_BY_PERSON);
  } else if (state.isPreparing) {
    cancelPreparing(draft);
    recordTick(draft, INTERRUPTED_BY_PERSON);
  } else if (state.probe === 'running') {
    cancelProbe(draft);
  } else if (world.progress.backgroundBusy) {
    draft.effects.push({ type: 'interrupt' });
  }
}

function restart(draft: Draft): void {
  const { state } = draft;
  if (!isOn(state)) {
    resume(draft);
    return;
  }
  stopTurn(draft, RESTARTED_BY_PERSON);
  if (!state.requests.newChild) note(draft, 'restarted', 'Restarted at your request, in the same conversation');
  state.requests = { ...state.requests, newChild: true };
  recheck(draft);
}

function resume(draft: Draft): void {
  const { state, world } = draft;
  const wasOff = !isOn(state);
  const wasPaused = state.want === 'paused';
  continueAsLeft(draft);
  state.want = 'running';
  state.isDone = false;
  if (wasOff || holdsOn(state, world).length > 0) recheck(draft);
  if (wasOff) {
    state.nextIntervalAt = null;
    state.quietTicks = 0;
    state.announcedHolds = [];
  }
  if (wasOff || wasPaused) {
    reschedule(draft);
    note(draft, 'started', wasOff ? 'Started' : 'Resumed');
  }
}

/** Forgets every wait, but not the streak: one more failure of the same kind holds it again. */
function recheck(draft: Draft): void {
  const { state, world } = draft;
  state.ownHold = null;
  state.deaths = [];
  state.spawnAfter = 0;
  state.notBefore = 0;
  state.parked = false;
  state.lastModelAt = world.now;
  draft.effects.push({ type: 'recheck-holds' });
}
