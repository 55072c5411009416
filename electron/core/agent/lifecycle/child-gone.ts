import { oneLine } from '../../../../shared/format.ts';
import { cancelPreparingWithChild } from './child.ts';
import { leaveConversation } from './conversation.ts';
import { type Draft, note } from './draft.ts';
import type { ChildEnd } from './inputs.ts';
import { recordDeath } from './restart-policy.ts';
import { turnCut } from './turn-end.ts';

export function childGone(draft: Draft, end: ChildEnd): void {
  const { state } = draft;
  const { child } = state;
  const death = child.phase === 'ending' ? child.fault : end.how;
  state.child = { phase: 'none' };
  cancelPreparingWithChild(draft);
  turnCut(draft, end);
  const { sessionId, forkOf, opened } = state.conversation;
  if (end.resumeFailed && forkOf !== undefined && sessionId !== null && !opened) {
    leaveConversation(draft, null, 'Ended before it was saved');
    state.conversation = { ...state.conversation, forkOf };
  } else if (end.resumeFailed) {
    note(
      draft,
      'started-fresh',
      `The conversation could not be resumed (${oneLine(end.stderr, 200)}), so a new one starts`,
    );
    leaveConversation(draft, null, 'Could not be resumed');
  } else if (death !== null) {
    recordDeath(draft, death, end.stderr);
  }
}
