import type { LastWork, Overview } from '../../../shared/api/overview.ts';
import type { Database } from './database.ts';
import { readSpendBetween } from './totals.ts';

export function readOverview(database: Database, edges: number[]): Overview {
  const [from = 0, ...ends] = edges;
  const ticks = database.get<Overview['ticks']>(
    `SELECT total(worked) AS worked, total(failed) AS failed, total(gated) AS gated
     FROM totals WHERE period_start >= ? AND period_start < ?`,
    from,
    ends.at(-1) ?? from,
  );
  return {
    ticks: { worked: 0, failed: 0, gated: 0, ...ticks },
    spending: ends.map((end, index) =>
      [...readSpendBetween(database, edges[index] ?? end, end)].map(([agentId, usd]) => ({ agentId, usd })),
    ),
    lastWork: database.all<{ id: number }>('SELECT id FROM agents').flatMap(({ id }) => readLastWork(database, id)),
  };
}

function readLastWork(database: Database, agentId: number): LastWork[] {
  return database.all<LastWork>(
    `SELECT agent_id AS agentId, id AS entryId, coalesce(summary, reason, '') AS summary
     FROM entries INDEXED BY entries_in_order_by_outcome
     WHERE agent_id = ? AND quiet = 0 AND outcome = 'worked' ORDER BY id DESC LIMIT 1`,
    agentId,
  );
}
