import type { LastWork, Overview } from '../../../shared/api/overview.ts';
import type { Database } from './database.ts';
import { readSpendBetween } from './totals.ts';

/** How far back to look for work, so that an agent that only idles costs no scan of its whole history. */
const RECENT_ENTRIES = 2000;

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
     FROM (SELECT agent_id, id, outcome, summary, reason FROM entries
           WHERE agent_id = ? AND quiet = 0 ORDER BY id DESC LIMIT ?)
     WHERE outcome = 'worked' LIMIT 1`,
    agentId,
    RECENT_ENTRIES,
  );
}
