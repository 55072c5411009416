import { HOUR_MS } from '../../../../shared/duration.ts';
import { counted, formatClock, formatUsd } from '../../../../shared/format.ts';
import type { Problem } from '../../../../shared/problem.ts';
import type { Hold, Payer, UsageWindow } from '../../../../shared/status.ts';
import { describeWindow, isForOneModel } from '../../../../shared/usage.ts';
import type { Admission } from '../../agent/lifecycle/world.ts';

export interface Budget {
  spentUsd: number;
  limitUsd: number | null;
}

export interface AccountFacts {
  windows: UsageWindow[];
  refusedUntil: number;
  isOnExtraUsage: boolean;
  /** By `ignoreKey`, the reset until which the user lets a window be used up. */
  ignored: Record<string, number>;
}

export interface AdmissionFacts {
  now: number;
  dayEndsAt: number;
  budget: Budget;
  fleetBudget: Budget;
  ticksPerHour: number | null;
  /** When its ticks of the last hour reached the model, oldest first. */
  tickStarts: readonly number[];
  account: AccountFacts | null;
  usagePercent: number;
  /** Who would pay, where the user has yet to agree. */
  unconfirmedPayer: Payer | null;
  storageProblem: Problem | null;
  /** Holds that its servers, trust and triggers impose. */
  obstacles: readonly Hold[];
  maxWorking: number | null;
  /** Other agents that are working, or that queued for a slot before this one. */
  agentsAhead: number;
  /** Its place among the running agents, from 0. */
  rank: number;
}

const STAGGER_MS = 1500;

/** The one place that decides whether an agent may go to the model. */
export function admit(facts: AdmissionFacts): Admission {
  const staggerMs = facts.rank * STAGGER_MS;
  const cutOffs = [storageHold(facts), budgetHold(facts), fleetBudgetHold(facts)].filter((hold) => hold !== null);
  const others = [usageHold(facts, staggerMs), payerHold(facts), ...facts.obstacles, rateHold(facts)];
  return {
    holds: [...cutOffs, ...others.filter((hold) => hold !== null)],
    cutOff: cutOffs[0] ?? null,
    hasSlot: facts.agentsAhead < (facts.maxWorking ?? Infinity),
    staggerMs,
  };
}

export function isSpent(budget: Budget): budget is Budget & { limitUsd: number } {
  return budget.limitUsd !== null && budget.spentUsd >= budget.limitUsd;
}

export function fullWindows({ windows }: AccountFacts, usagePercent: number): UsageWindow[] {
  return windows.filter(({ used }) => used >= usagePercent / 100);
}

/** Agreeing to use up a window is not agreeing to pay for more. */
export function ignoreKey(account: AccountFacts, window: UsageWindow): string {
  return costsExtra(account, window) ? `${window.name}:extra` : window.name;
}

function costsExtra({ isOnExtraUsage }: AccountFacts, window: UsageWindow): boolean {
  return isOnExtraUsage || (isForOneModel(window) && window.used >= 1);
}

function storageHold({ storageProblem }: AdmissionFacts): Hold | null {
  return storageProblem && { ...storageProblem, until: null };
}

function budgetHold({ budget, dayEndsAt }: AdmissionFacts): Hold | null {
  if (!isSpent(budget)) return null;
  return {
    code: 'usd-per-day',
    cause: `It has spent its daily limit of ${formatUsd(budget.limitUsd)} (an estimated ${formatUsd(budget.spentUsd)}).`,
    remedy: 'The day ends at midnight. To go on now, raise the limit for today, or change `limits.usdPerDay`.',
    until: dayEndsAt,
    offer: 'raise-today',
  };
}

function fleetBudgetHold({ fleetBudget: budget, dayEndsAt }: AdmissionFacts): Hold | null {
  if (!isSpent(budget)) return null;
  return {
    code: 'fleet-usd-per-day',
    cause: `All agents together have spent the daily limit of ${formatUsd(budget.limitUsd)} (an estimated ${formatUsd(budget.spentUsd)}).`,
    remedy: 'The day ends at midnight. To go on now, raise the limit for today, or change the `usdPerDay` setting.',
    until: dayEndsAt,
    offer: 'raise-today',
  };
}

function usageHold({ account, usagePercent, now }: AdmissionFacts, staggerMs: number): Hold | null {
  if (account === null) return null;
  if (account.refusedUntil + staggerMs > now) {
    return {
      code: 'usage-limit',
      cause: 'The account has reached its usage limit.',
      remedy: `Its agents carry on by themselves after the reset at ${formatClock(account.refusedUntil)}.`,
      until: account.refusedUntil + staggerMs,
    };
  }
  const refused = account.windows.find(({ isRefused, resetsAt }) => isRefused && resetsAt + staggerMs > now);
  if (refused !== undefined) {
    return {
      code: 'usage-limit',
      cause: `The account has reached its ${describeWindow(refused.name)} limit.`,
      remedy: 'It carries on by itself after the reset. To go on now, give it another `model`.',
      until: refused.resetsAt + staggerMs,
    };
  }
  const [window] = fullWindows(account, usagePercent)
    .filter((full) => full.resetsAt + staggerMs > now && (account.ignored[ignoreKey(account, full)] ?? 0) < now)
    .toSorted((a, b) => b.resetsAt - a.resetsAt);
  if (window === undefined) return null;
  return {
    code: 'usage-share',
    cause: costsExtra(account, window)
      ? `The ${describeWindow(window.name)} usage is gone, and every further token is billed as extra usage.`
      : `${String(Math.round(window.used * 100))}% of the ${describeWindow(window.name)} usage is gone, and agents stop at ${String(usagePercent)}% to leave some for you.`,
    remedy:
      'It carries on after the reset. To go on now, ignore this until the reset, or change the `usagePercent` setting.',
    until: window.resetsAt + staggerMs,
    offer: 'ignore-until-reset',
  };
}

function payerHold({ unconfirmedPayer }: AdmissionFacts): Hold | null {
  if (unconfirmedPayer === null) return null;
  return {
    code: 'payer-unconfirmed',
    cause: `An ${unconfirmedPayer.label} would be billed for every token, in place of your subscription.`,
    remedy: 'Agree to bill the key, or remove it from the environment and restart the agent.',
    until: null,
    offer: 'accept-payer',
  };
}

function rateHold({ ticksPerHour, tickStarts, now }: AdmissionFacts): Hold | null {
  if (ticksPerHour === null) return null;
  const until = (tickStarts.at(-ticksPerHour) ?? -Infinity) + HOUR_MS;
  if (until <= now) return null;
  return {
    code: 'ticks-per-hour',
    cause: `It has reached its limit of ${counted(ticksPerHour, 'tick')} an hour.`,
    remedy: 'It carries on by itself. To tick more often, change `limits.ticksPerHour`.',
    until,
  };
}
