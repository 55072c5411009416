import type { Outcome, Spend } from '../ledger.ts';
import { answering } from './method.ts';
import { overviewMethods } from './overview.ts';

/** One agent's figures over a span of time. They outlast its history, and the agent itself. */
export interface Totals extends Spend, Record<Outcome, number> {
  agentId: number;
  /** What its trials cost. It is not in `costUsd`, and counts toward the day's limits as that does. */
  trialUsd: number;
}

export const spendingMethods = {
  /** Between each edge and the next, the totals of every agent that had any. */
  'spending.totals': answering<Totals[][]>()(overviewMethods['fleet.overview'].params),
};
