import { act, becomeDone, continueAsLeft, say, switchConversation } from './actions.ts';
import { advance } from './advance.ts';
import { childGone } from './child-gone.ts';
import { childExited, childOutdated, childReady, childRefused, watchEndingChild } from './child.ts';
import { adoptSession, beginAsFork, takeSize } from './conversation.ts';
import type { Draft } from './draft.ts';
import type { Input } from './inputs.ts';
import { ownFault } from './own-fault.ts';
import { followHours, reschedule } from './schedule.ts';
import { inspected, prepared } from './start-work.ts';
import type { AgentState } from './state.ts';
import { timeJumped } from './time-jump.ts';
import { finished, turnEnded } from './turn-end.ts';
import { failed } from './verdict.ts';
import { stopTurn } from './watchdog.ts';
import type { World } from './world.ts';

/**
 * An agent's whole lifecycle, as a pure function. The input changes the state, and `advance` then does whatever
 * that state calls for at this time. Call it again with `look-again` at `wakeAt`.
 */
export function step(state: AgentState, input: Input, world: World): Omit<Draft, 'world'> {
  const draft: Draft = { state: { ...state }, world, effects: [], wakeAt: Infinity };
  apply(draft, input);
  advance(draft, input.type === 'inspected');
  watchEndingChild(draft);
  return draft;
}

function apply(draft: Draft, input: Input): void {
  const { state } = draft;
  switch (input.type) {
    case 'look-again':
      break;
    case 'action':
      act(draft, input.action);
      break;
    case 'say':
      say(draft, input.message, input.instead);
      break;
    case 'switch-conversation':
      switchConversation(draft, input.sessionId);
      break;
    case 'fork':
      beginAsFork(draft, input);
      break;
    case 'take-over':
      state.takeOver ??= 'asked';
      break;
    case 'handed-back':
      state.takeOver = null;
      reschedule(draft);
      break;
    case 'continue':
      continueAsLeft(draft);
      break;
    case 'close':
      state.dormant = true;
      break;
    case 'hours-changed':
      followHours(draft, input.before);
      break;
    case 'schedule-changed':
      reschedule(draft);
      break;
    case 'child-outdated':
      childOutdated(draft, input.why);
      break;
    case 'time-jumped':
      timeJumped(draft, input.byMs);
      break;
    case 'own-fault':
      ownFault(draft, input.message);
      break;
    case 'child-exited':
      childExited(draft, input.how);
      break;
    case 'child-ready':
      childReady(draft);
      break;
    case 'child-refused':
      childRefused(draft, input.hold);
      break;
    case 'child-gone':
      childGone(draft, input);
      break;
    case 'session':
      adoptSession(draft, input.sessionId);
      break;
    case 'measured':
      takeSize(draft, input);
      break;
    case 'lasting-fault':
      stopTurn(draft, { outcome: 'failed', reasonCode: input.fault.code, reason: input.fault.message });
      break;
    case 'turn-ended':
      turnEnded(draft, input);
      break;
    case 'inspected':
      inspected(draft, input);
      break;
    case 'prepared':
      prepared(draft, input.verdict);
      break;
    case 'finished':
      finished(draft, input.verdict);
      break;
    case 'probed':
      state.probe = null;
      break;
    case 'stuck':
      if (state.turn?.kind === 'tick') stopTurn(draft, failed('stuck', input.reason));
      break;
    case 'done':
      becomeDone(draft, input.summary);
      break;
  }
}
