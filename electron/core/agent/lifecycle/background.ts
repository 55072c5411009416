import type { Verdict } from '../../../../shared/ledger.ts';
import { endChild, park } from './child.ts';
import { type Draft, note } from './draft.ts';
import { isHeld } from './holds.ts';
import { failed, interrupted } from './verdict.ts';
import { brokenLimit, stopTurn } from './watchdog.ts';

/**
 * What the child does unasked shares the limits of the tick that it follows from. Only ending the child is sure to
 * end it all, and the conversation is resumed.
 */
export function watchBackground(draft: Draft): void {
  const { state, world } = draft;
  keepClocks(draft);
  if (!world.progress.backgroundBusy || state.child.phase !== 'ready') return;

  // A running tick is left to finish, or to its own limits. A clear would wait for as long as the work lasts.
  if (state.turn === null || state.turn.kind === 'clear') {
    if (isHeld(draft)) {
      release(draft, failed('held', 'Stopped by a hold'), 'during the hold');
      return;
    }
    if (state.want === 'paused') {
      release(draft, interrupted('pause', 'Interrupted when the agent was paused'), 'while paused');
      return;
    }
  }
  const verdict = limitBrokenInBackground(draft);
  if (verdict === null) return;
  draft.effects.push({ type: 'judge-background', verdict });
  note(draft, 'warning', `Process ended for its background work. ${verdict.reason}`);
  if (state.turn !== null)
    stopTurn(draft, interrupted('background-limit', 'Interrupted when earlier background work passed a limit'));
  endChild(draft);
}

function keepClocks({ state, world }: Draft): void {
  const { background, waitingForPerson } = world.progress;
  state.untimedMs += world.now - (state.untimedUpTo ?? world.now);
  state.untimedUpTo = waitingForPerson ? world.now : null;
  const isListening = background.length > 0 && !waitingForPerson;
  state.backgroundListeningFrom = isListening ? (state.backgroundListeningFrom ?? world.now) : null;
}

function release(draft: Draft, verdict: Verdict, when: string): void {
  draft.effects.push({ type: 'judge-background', verdict });
  note(draft, 'warning', `Process ended, so that its background work spends nothing ${when}`);
  park(draft);
}

function limitBrokenInBackground(draft: Draft): Verdict | null {
  const { backgroundListeningFrom: listeningFrom, untimedMs } = draft.state;
  for (const allowance of draft.world.progress.background) {
    const clocks = listeningFrom === null ? null : { timedFrom: allowance.timedFrom + untimedMs, listeningFrom };
    const verdict = brokenLimit(draft, allowance, clocks);
    if (verdict !== null) return verdict;
  }
  return null;
}
