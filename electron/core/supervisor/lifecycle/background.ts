import { endChild, park } from './child.ts';
import { type Draft, note } from './draft.ts';
import { isHeld } from './holds.ts';
import { failed } from './verdict.ts';
import { brokenLimit, stopTurn } from './watchdog.ts';

/**
 * What the child does unasked is held to the same limits as a tick. Only ending the child is sure to end it all,
 * and the conversation is resumed.
 */
export function watchBackground(draft: Draft): void {
  const { state, world } = draft;
  const { background, backgroundBusy, waitingForPerson } = world.progress;
  state.backgroundTimedFrom = background === null || waitingForPerson ? null : (state.backgroundTimedFrom ?? world.now);
  if (!backgroundBusy || state.child.phase !== 'ready') return;

  // A running tick is left to finish, or to its own limits. A clear would wait for as long as the work lasts.
  if (isHeld(draft) && (state.turn === null || state.turn.kind === 'clear')) {
    draft.effects.push({ type: 'judge-background', verdict: failed('held', 'Stopped by a hold') });
    note(draft, 'warning', 'Process ended, so that its background work spends nothing during the hold');
    park(draft);
    return;
  }
  if (background === null) return;
  const from = state.backgroundTimedFrom;
  const verdict = brokenLimit(draft, background, from === null ? null : { timedFrom: from, listeningFrom: from });
  if (verdict === null) return;
  draft.effects.push({ type: 'judge-background', verdict });
  note(draft, 'warning', `Process ended for its background work. ${verdict.reason}`);
  stopTurn(draft, verdict);
  endChild(draft);
}
