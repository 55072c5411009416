import { MINUTE_MS } from '../../../shared/duration.ts';
import type { Entry, Outcome, Spend } from '../../../shared/ledger.ts';
import type { Database } from './database.ts';
import { ADD_SPEND, spendValues } from './spend-columns.ts';

export const PERIOD_MS = 15 * MINUTE_MS;

/** Adds part of an entry's spend to the running totals of its period and its conversation. */
export function addToSpendTotals(database: Database, entry: Entry, spend: Spend, at: number): void {
  const values = spendValues(spend);
  const period = openPeriod(database, entry.agentId, at);
  database.run(
    `UPDATE totals SET ${ADD_SPEND} WHERE period_start = ? AND agent_id = ?`,
    ...values,
    period,
    entry.agentId,
  );
  database.run(
    `UPDATE conversations SET ${ADD_SPEND} WHERE agent_id = ? AND session_id = ?`,
    ...values,
    entry.agentId,
    entry.sessionId,
  );
}

/** Counts an ended tick for its period, its conversation and its prompt version. */
export function addToTickTotals(database: Database, tick: Entry, outcome: Outcome): void {
  const period = openPeriod(database, tick.agentId, tick.endedAt ?? tick.startedAt);
  database.run(
    `UPDATE totals SET ${outcome} = ${outcome} + ?, gated = gated + ? WHERE period_start = ? AND agent_id = ?`,
    tick.count,
    Number(tick.reasonCode === 'gate-empty'),
    period,
    tick.agentId,
  );
  if (tick.promptVersion === null) return;
  const result = tick.check?.result;
  database.run(
    `UPDATE prompt_versions SET ticks = ticks + 1, failed = failed + ?, cost_usd = cost_usd + ?,
       checked = checked + ?, passed = passed + ?
     WHERE agent_id = ? AND version = ?`,
    Number(outcome === 'failed'),
    tick.costUsd,
    Number(result === 'passed' || result === 'failed'),
    Number(result === 'passed'),
    tick.agentId,
    tick.promptVersion,
  );
  database.run(
    'UPDATE conversations SET ticks = ticks + 1 WHERE agent_id = ? AND session_id = ?',
    tick.agentId,
    tick.sessionId,
  );
}

/** For what a tick costs after it was counted. */
export function addToPromptCost(database: Database, { agentId, promptVersion }: Entry, usd: number): void {
  const sql = 'UPDATE prompt_versions SET cost_usd = cost_usd + ? WHERE agent_id = ? AND version = ?';
  database.run(sql, usd, agentId, promptVersion);
}

/** Its dollars are kept apart from those of ticks. Its tokens are not. */
export function addToTrialTotals(database: Database, agentId: number, spend: Spend, at: number): void {
  const sql = `UPDATE totals SET ${ADD_SPEND}, trial_usd = trial_usd + ? WHERE period_start = ? AND agent_id = ?`;
  database.run(
    sql,
    ...spendValues({ ...spend, costUsd: 0 }),
    spend.costUsd,
    openPeriod(database, agentId, at),
    agentId,
  );
}

/** Dollars by agent, deleted agents and trials included. */
export function readSpendBetween(database: Database, from: number, to: number): Map<number, number> {
  const rows = database.all<{ agentId: number; usd: number }>(
    `SELECT agent_id AS agentId, sum(cost_usd + trial_usd) AS usd FROM totals
     WHERE period_start >= ? AND period_start < ? GROUP BY agent_id`,
    from,
    to,
  );
  return new Map(rows.map(({ agentId, usd }) => [agentId, usd]));
}

function openPeriod(database: Database, agentId: number, at: number): number {
  const start = at - (at % PERIOD_MS);
  database.run('INSERT OR IGNORE INTO totals (period_start, agent_id) VALUES (?, ?)', start, agentId);
  return start;
}
