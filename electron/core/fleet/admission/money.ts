import type { Money } from '../../agent/child/agent-account.ts';
import type { TrialMoney } from '../../trials/trials.ts';
import type { Accounts } from './accounts.ts';
import { type AdmissionFacts, admit } from './admit.ts';
import type { Spending } from './spending.ts';

interface Needs {
  spending: Spending;
  accounts: Accounts;
  usdPerDay: () => number | null;
  spend: Money['spend'];
}

export function agentMoney(agentId: number, { spending, accounts, usdPerDay, spend }: Needs): Money {
  return {
    spend,
    addTick: (at) => spending.addTick(agentId, at),
    today: (now) => spending.budget(agentId, usdPerDay(), now),
    reportUsage: (key, model, report) => accounts.report(key, model, report),
    forgetRefusals: (key, model) => accounts.forgetRefusals(key, model),
    billsExtraUsage: (key, model) => accounts.billsExtraUsage(key, model),
  };
}

/** A trial is held to the agent's limits of money and usage. It is no tick, and takes no working slot. */
export function trialMoney(facts: () => AdmissionFacts, spend: TrialMoney['spend']): TrialMoney {
  return {
    spend,
    leftToday: () => {
      const { budget, fleetBudget } = facts();
      const left = [budget, fleetBudget].flatMap(({ limitUsd, spentUsd }) =>
        limitUsd === null ? [] : Math.max(0, limitUsd - spentUsd),
      );
      return left.length === 0 ? null : Math.min(...left);
    },
    hold: () => admit({ ...facts(), ticksPerHour: null }).holds[0] ?? null,
  };
}
