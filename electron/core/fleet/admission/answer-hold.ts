import type { HoldAnswer } from '../../../../shared/status.ts';
import type { RunningAgent } from '../../agent/running-agent.ts';
import { fullWindows, ignoreKey, isSpent } from './admit.ts';
import type { AdmissionNeeds } from './facts.ts';

/** Does what a person chose beside a hold. */
export function answerHold(
  agent: Pick<RunningAgent, 'id' | 'definition' | 'account' | 'workplace'>,
  answer: HoldAnswer,
  { spending, accounts, settings }: Pick<AdmissionNeeds, 'spending' | 'accounts' | 'settings'>,
): void {
  const now = Date.now();
  const key = agent.account.current?.key;
  if (answer === 'raise-today') {
    const limits = [
      [agent.id, agent.definition().limits.usdPerDay],
      ['fleet', settings.usdPerDay],
    ] as const;
    for (const [spender, limitUsd] of limits) {
      if (limitUsd !== null && isSpent(spending.budget(spender, limitUsd, now)))
        spending.raiseForToday(spender, limitUsd, now);
    }
  } else if (answer === 'no-sandbox') {
    agent.workplace.turnSandboxOff();
  } else if (key !== undefined && answer === 'accept-payer') {
    accounts.change(key, { payerAccepted: true });
  } else if (key !== undefined) {
    const account = accounts.forModel(key, agent.account.model);
    const full = fullWindows(account, settings.usagePercent).map(
      (window) => [ignoreKey(account, window), window.resetsAt] as const,
    );
    accounts.change(key, { ignored: { ...account.ignored, ...Object.fromEntries(full) } });
  }
}
