import { counted } from '../../../../shared/format.ts';
import { type Draft, note } from './draft.ts';
import type { AgentRequests } from './inputs.ts';
import { type ClearReason, NEW_CONVERSATION } from './state.ts';

const CLEARED: Record<ClearReason, string> = {
  person: 'at your request',
  agent: "at the agent's request",
  policy: 'after the tick',
  size: 'at its size limit',
  broken: 'because the API kept rejecting it',
};

export function requestClear({ state }: Draft, reason: ClearReason): void {
  if (state.requests.clear === null && state.requests.switchTo === null)
    state.requests = { ...state.requests, clear: reason };
}

export function takeAgentRequests(draft: Draft, asked: AgentRequests): void {
  const { state, world } = draft;
  if (!asked.clear && !asked.reset) return;
  if (world.policy.clear === 'never') {
    draft.effects.push({ type: 'remove-control-files' });
    return;
  }
  requestClear(draft, 'agent');
  if (asked.reset) state.requests = { ...state.requests, newChild: true };
}

/** With no child, a change of conversation is only a change of what the next one resumes. */
export function settleConversation(draft: Draft): void {
  const { state } = draft;
  const { switchTo } = state.requests;
  if (switchTo !== null) {
    leaveConversation(draft, switchTo, 'Left for an earlier one');
    state.conversation = { ...state.conversation, opened: true };
    note(draft, 'resumed', `Resumed the earlier conversation ${switchTo.slice(0, 8)}`);
  }
  finishClear(draft, null);
  if (state.requests.newChild || switchTo !== null) state.requests = { clear: null, newChild: false, switchTo: null };
}

export function finishClear(draft: Draft, sessionId: string | null): void {
  const { state } = draft;
  const { clear, newChild } = state.requests;
  if (clear === null) return;
  const { contextTokens } = state.conversation;
  // Under `every-tick` it follows each tick, and a line for it would double the timeline.
  if (clear !== 'policy') {
    const dropped = contextTokens > 0 ? ` · ${counted(contextTokens, 'token')} dropped` : '';
    const what = newChild && sessionId === null ? 'New process, and conversation cleared' : 'Conversation cleared';
    note(draft, clear === 'broken' ? 'started-fresh' : 'cleared', `${what} ${CLEARED[clear]}${dropped}`);
  }
  leaveConversation(draft, sessionId, `Cleared ${CLEARED[clear]}`);
  state.requests = { ...state.requests, clear: null };
  if (clear === 'agent') draft.effects.push({ type: 'remove-control-files' });
}

/** The child, or the person who has taken over, is in this session now. */
export function adoptSession(draft: Draft, sessionId: string): void {
  const { state } = draft;
  if (sessionId === state.conversation.sessionId) return;
  if (state.turn?.kind === 'clear' && state.requests.clear !== null) {
    finishClear(draft, sessionId);
    return;
  }
  const { sessionId: known, forkOf } = state.conversation;
  leaveConversation(draft, sessionId, 'Cleared');
  if (known === null && forkOf !== undefined) state.conversation = { ...state.conversation, forkOf };
}

export function takeSize({ state }: Draft, measured: { sessionId: string; contextTokens: number }): void {
  const { sessionId, forkOf } = state.conversation;
  if (measured.sessionId !== (sessionId ?? forkOf)) return;
  state.conversation = { ...state.conversation, contextTokens: measured.contextTokens };
}

export function beginAsFork(draft: Draft, { sessionId, title }: { sessionId: string; title: string }): void {
  draft.state.conversation = { ...NEW_CONVERSATION, forkOf: sessionId };
  note(draft, 'resumed', `Begins with a copy of the conversation “${title}”`);
}

export function leaveConversation({ state, effects }: Draft, sessionId: string | null, why: string): void {
  const from = state.conversation.sessionId;
  if (from !== sessionId) effects.push({ type: 'conversation-changed', from, to: sessionId, why });
  state.conversation = { ...NEW_CONVERSATION, sessionId };
}
