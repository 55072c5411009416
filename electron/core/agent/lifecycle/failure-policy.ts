import { ACCOUNT_REMEDIES, type AccountFault, isAccountFault } from '../../../../shared/account-faults.ts';
import { MINUTE_MS, SECOND_MS } from '../../../../shared/duration.ts';
import type { TriggerKind, Verdict } from '../../../../shared/ledger.ts';
import { requestClear } from './conversation.ts';
import type { Draft } from './draft.ts';
import { hold } from './holds.ts';
import { isScheduled } from './policy.ts';
import { withJitter } from './restart-policy.ts';
import { makeDue } from './schedule.ts';
import type { Work } from './work.ts';

const STREAK_TO_HOLD = 3;
const FIRST_BACK_OFF_MS = 2 * SECOND_MS;
const FIRST_HOLD_MS = 30 * SECOND_MS;
const LONGEST_HOLD_MS = 30 * MINUTE_MS;

/** How many such failures in a row show that the history itself is at fault. */
const STREAK_TO_RETIRE: Partial<Record<string, number>> = { 'prompt-too-long': 1, 'request-rejected': 2 };

interface Ending {
  verdict: Verdict;
  /** Null for a person's message, which counts toward no streak. */
  trigger: TriggerKind | null;
  blocked: Work['blocked'];
}

export function applyFailurePolicy(draft: Draft, { verdict, trigger, blocked }: Ending): void {
  const { state, world } = draft;
  const { outcome, reasonCode } = verdict;
  const cause = asSentence(verdict.reason);
  if (isAccountFault(reasonCode)) {
    holdForAccount(draft, reasonCode, cause, trigger);
    return;
  }
  if (trigger === null || outcome === 'interrupted') return;
  // A quiet gate says nothing about what went wrong past it.
  if (outcome === 'skipped' && state.streak?.key !== 'gate-failed') return;
  if (outcome !== 'failed' && (outcome !== 'blocked' || blocked?.byPerson !== false)) {
    state.streak = null;
    state.retired = false;
    return;
  }
  // Admission already holds the agent for this, and knows until when.
  if (world.admission.holds.some(({ code }) => code === reasonCode)) return;

  const count = lengthenStreak(draft, outcome === 'blocked' && blocked ? `blocked:${blocked.tool}` : reasonCode);
  if (count >= (STREAK_TO_RETIRE[reasonCode] ?? Infinity)) retire(draft, cause);
  else if (count >= STREAK_TO_HOLD) holdForStreak(draft, count, outcome === 'blocked', cause, trigger);
  else if (outcome === 'failed') state.notBefore = world.now + withJitter(FIRST_BACK_OFF_MS * count, world.random);
}

function lengthenStreak({ state }: Draft, key: string): number {
  const count = state.streak?.key === key ? state.streak.count + 1 : 1;
  state.streak = { key, count };
  return count;
}

/** The child is ended, so that the next one reads the mended login. */
function holdForAccount(draft: Draft, code: AccountFault, cause: string, trigger: TriggerKind | null): void {
  const retryAt = holdEnd(draft, lengthenStreak(draft, code) - 1);
  const remedy = `${ACCOUNT_REMEDIES[code]} Tickwork tries again after a wait, and Resume tries now.`;
  hold(draft, { code, cause, remedy, until: null, retryAt }, 'none');
  oweTrialTick(draft, trigger);
}

function retire(draft: Draft, cause: string): void {
  const { state } = draft;
  if (state.retired) {
    const remedy = 'Check the tick prompt, CLAUDE.md, the model and the size of the tools. Then Resume.';
    hold(
      draft,
      { code: 'conversation-broken', cause: `A fresh conversation failed too. ${cause}`, remedy, until: null },
      'keep',
    );
  } else {
    state.retired = true;
    requestClear(draft, 'broken');
  }
}

function holdForStreak(draft: Draft, count: number, isBlocked: boolean, cause: string, trigger: TriggerKind): void {
  const mend = isBlocked ? 'Allow the tool or change the prompt.' : 'Mend the cause if it is yours to mend.';
  hold(
    draft,
    {
      code: isBlocked ? 'keeps-blocked' : 'keeps-failing',
      cause: `${String(count)} ticks in a row ${isBlocked ? 'were blocked' : 'failed'}. ${cause}`,
      remedy: `${mend} Tickwork tries one tick after a wait, and Resume tries it now.`,
      until: holdEnd(draft, count - STREAK_TO_HOLD),
      ...(isBlocked && { offer: 'open-tools' }),
    },
    'keep',
  );
  oweTrialTick(draft, trigger);
}

function holdEnd({ world }: Draft, earlierHolds: number): number {
  return world.now + Math.min(withJitter(FIRST_HOLD_MS * 2 ** earlierHolds, world.random), LONGEST_HOLD_MS);
}

/** An event that is still waiting brings its own, and a person's Wake is never repeated for them. */
function oweTrialTick(draft: Draft, trigger: TriggerKind | null): void {
  if (trigger === null) return;
  const isByClock = trigger === 'every' || isScheduled(draft.world.policy, trigger);
  if (isByClock && draft.state.want === 'running') makeDue(draft, trigger, draft.world.now);
}

function asSentence(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}
