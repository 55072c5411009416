import type { Problem } from '../../../../shared/problem.ts';
import type { Settings } from '../../../../shared/settings.ts';
import { isAtModel, isOn } from '../../agent/lifecycle/state.ts';
import type { RunningAgent } from '../../agent/running-agent.ts';
import type { Accounts } from './accounts.ts';
import type { AdmissionFacts } from './admit.ts';
import type { Spending } from './spending.ts';

export interface AdmissionNeeds {
  spending: Spending;
  accounts: Accounts;
  settings: Settings;
  attended: boolean;
  storageProblem: Problem | null;
  others: Pick<RunningAgent, 'id' | 'runner'>[];
}

export function admissionFacts(
  agent: Pick<RunningAgent, 'id' | 'runner' | 'definition' | 'account'>,
  { obstacles, now }: Pick<AdmissionFacts, 'obstacles' | 'now'>,
  { spending, accounts, settings, attended, storageProblem, others }: AdmissionNeeds,
): AdmissionFacts {
  const { limits } = agent.definition();
  const billed = agent.account.current;
  const account = billed && accounts.forModel(billed.key, agent.account.model);
  return {
    now,
    dayEndsAt: spending.today(now).to,
    budget: spending.budget(agent.id, limits.usdPerDay, now),
    fleetBudget: spending.budget('fleet', settings.usdPerDay, now),
    ticksPerHour: limits.ticksPerHour,
    tickStarts: spending.tickStarts(agent.id, now),
    account,
    usagePercent: settings.usagePercent,
    unconfirmedPayer: attended && billed?.payer.overridesLogin && !account?.payerAccepted ? billed.payer : null,
    storageProblem,
    obstacles,
    maxWorking: settings.maxWorking,
    agentsAhead: others.filter((other) => isAtModel(other.runner.state) || queuedBefore(other, agent)).length,
    rank: others.filter((other) => other.id < agent.id && isOn(other.runner.state)).length,
  };
}

function queuedBefore(other: Pick<RunningAgent, 'id' | 'runner'>, agent: Pick<RunningAgent, 'id' | 'runner'>): boolean {
  const theirs = other.runner.state.slotWantedAt;
  const ours = agent.runner.state.slotWantedAt ?? Infinity;
  return theirs !== null && (theirs < ours || (theirs === ours && other.id < agent.id));
}
