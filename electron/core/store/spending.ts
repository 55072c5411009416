import type { Totals } from '../../../shared/api/spending.ts';
import { OUTCOMES } from '../../../shared/ledger.ts';
import type { Database } from './database.ts';
import { nestTokens, SELECT_SPEND, type SpendRow } from './spend-columns.ts';

const SUMS = [
  SELECT_SPEND.replaceAll(/\w+(?= AS)/g, 'sum($&)'),
  'sum(trial_usd) AS trialUsd',
  ...OUTCOMES.map((outcome) => `sum(${outcome}) AS ${outcome}`),
].join(', ');

export function readTotals(database: Database, from: number, to: number): Totals[] {
  return database
    .all<SpendRow<Totals>>(
      `SELECT agent_id AS agentId, ${SUMS} FROM totals
       WHERE period_start >= ? AND period_start < ? GROUP BY agent_id`,
      from,
      to,
    )
    .map(nestTokens);
}
