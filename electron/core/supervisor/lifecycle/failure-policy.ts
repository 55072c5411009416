import { MINUTE_MS, SECOND_MS } from '../../../../shared/duration.ts';
import type { TriggerKind, Verdict } from '../../../../shared/ledger.ts';
import { requestClear } from './conversation.ts';
import type { Draft } from './draft.ts';
import { hold } from './holds.ts';
import type { Deeds } from './inputs.ts';
import { withJitter } from './restart-policy.ts';
import { makeDue } from './schedule.ts';

const STREAK_TO_HOLD = 3;
const FIRST_BACK_OFF_MS = 2 * SECOND_MS;
const FIRST_HOLD_MS = 30 * SECOND_MS;
const LONGEST_HOLD_MS = 30 * MINUTE_MS;

/** Trying again cannot help with these. The child is ended, so that the next one reads the mended login. */
const REMEDIES: Partial<Record<string, string>> = {
  'signed-out': 'Run `claude` and sign in with /login, or correct the API key. Then Resume.',
  'no-credit': 'Add credit to the account, or use another. Then Resume.',
};

/** How many such failures in a row show that the history itself is at fault. */
const STREAK_TO_RETIRE: Partial<Record<string, number>> = { 'prompt-too-long': 1, 'request-rejected': 2 };

interface Ending {
  verdict: Verdict;
  /** Null for a person's message, which counts toward no streak. */
  trigger: TriggerKind | null;
  blocked: Deeds['blocked'];
}

export function applyFailurePolicy(draft: Draft, { verdict, trigger, blocked }: Ending): void {
  const { state, world } = draft;
  const { outcome, reasonCode } = verdict;
  const cause = asSentence(verdict.reason);
  const remedy = REMEDIES[reasonCode];
  if (remedy !== undefined) {
    hold(draft, { code: reasonCode, cause, remedy, until: null }, 'none');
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

  const key = outcome === 'blocked' && blocked ? `blocked:${blocked.tool}` : reasonCode;
  const count = state.streak?.key === key ? state.streak.count + 1 : 1;
  state.streak = { key, count };
  if (count >= (STREAK_TO_RETIRE[reasonCode] ?? Infinity)) retire(draft, cause);
  else if (count >= STREAK_TO_HOLD) holdForStreak(draft, count, outcome === 'blocked', cause, trigger);
  else if (outcome === 'failed') state.notBefore = world.now + withJitter(FIRST_BACK_OFF_MS * count, world.random);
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
  const { now, random } = draft.world;
  const waitMs = Math.min(withJitter(FIRST_HOLD_MS * 2 ** (count - STREAK_TO_HOLD), random), LONGEST_HOLD_MS);
  const mend = isBlocked ? 'Allow the tool or change the prompt.' : 'Mend the cause if it is yours to mend.';
  hold(
    draft,
    {
      code: isBlocked ? 'keeps-blocked' : 'keeps-failing',
      cause: `${String(count)} ticks in a row ${isBlocked ? 'were blocked' : 'failed'}. ${cause}`,
      remedy: `${mend} Tickwork tries one tick after a wait, and Resume tries it now.`,
      until: now + waitMs,
      ...(isBlocked && { offer: 'open-tools' }),
    },
    'keep',
  );
  // The trial tick. An event that is still waiting brings its own, and a person's Wake is never repeated for them.
  if ((trigger === 'every' || trigger === 'cron') && draft.state.want === 'running') makeDue(draft, trigger, now);
}

function asSentence(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}
