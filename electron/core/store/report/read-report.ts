import type { AgentReport, Listed, Mention } from '../../../../shared/api/report.ts';
import type { Totals } from '../../../../shared/api/spending.ts';
import { type Entry, type Outcome, OUTCOMES, REPORTED_OUTCOMES } from '../../../../shared/ledger.ts';
import { AFTER_ALL, type Database } from '../database.ts';
import { selectEntries } from '../entries.ts';
import { countNotifyingTicks, listMessagesSince } from '../news.ts';
import { readTotals } from '../spending.ts';
import { PERIOD_MS } from '../totals.ts';
import { ranTrialBetween } from '../trials.ts';
import { listGaps } from './gaps.ts';
import { listed, type Span } from './span.ts';
import { listTallies } from './tallies.ts';

export interface ReportedAgent {
  id: number;
  name: string;
  isHeld: boolean;
}

interface ReportQuery {
  since: number;
  limit: number;
  now: number;
}

/** Less than this is what is left of adding and subtracting the same amounts. */
const ROUNDING_USD = 1e-9;
const EVERY_OUTCOME = OUTCOMES.map((outcome) => `'${outcome}'`).join(', ');

/** Reads the span's totals and a bounded number of rows for each agent, however much has happened. */
export function readReport(database: Database, agents: ReportedAgent[], query: ReportQuery): AgentReport[] {
  return database.reading(() => reportsOf(database, agents, query));
}

function reportsOf(database: Database, agents: ReportedAgent[], { since, limit, now }: ReportQuery): AgentReport[] {
  const firstPeriod = Math.floor(since / PERIOD_MS) * PERIOD_MS;
  const first = readTotals(database, firstPeriod, firstPeriod + PERIOD_MS);
  const later = readTotals(database, firstPeriod + PERIOD_MS, AFTER_ALL);
  return agents
    .map(({ id: agentId, name, isHeld }) => {
      const span = { agentId, since, limit };
      const totals = later.find((each) => each.agentId === agentId);
      const { costUsd: usd = 0, trialUsd = 0 } = first.find((each) => each.agentId === agentId) ?? {};
      const checks = listTallies(database, span, 'check');
      return {
        agentId,
        name,
        ...figuresOf(database, span, { start: firstPeriod, usd, trialUsd }, totals),
        notifyingTicks: countNotifyingTicks(database, agentId, since),
        messages: listed(listMessagesSince(database, agentId, since, limit + 1), limit),
        work: listTurns(database, span, 'worked'),
        failures: listTurns(database, span, 'failed'),
        files: listTallies(database, span, 'file'),
        checks,
        lastCheck: lastCheckAmong(database, checks.items),
        denials: listTallies(database, span, 'denial'),
        gaps: listGaps(database, span, isHeld ? now : null),
      };
    })
    .filter(
      ({ costUsd, messages, work, failures, files, denials, gaps }) =>
        costUsd > ROUNDING_USD ||
        [messages, work, failures, files, denials, gaps].some(({ items }) => items.length > 0),
    );
}

/** The totals are by the quarter of an hour, and the span begins inside one. That one is read from the ledger. */
function figuresOf(
  database: Database,
  { agentId, since }: Span,
  first: { start: number; usd: number; trialUsd: number },
  later: Totals | undefined,
): Pick<AgentReport, 'ticks' | 'costUsd' | 'trialUsd'> {
  const ended = database.all<
    Pick<Entry, 'kind' | 'outcome' | 'count' | 'costUsd'> & { isInSpan: number; straddlingUsd: number }
  >(
    `SELECT kind, outcome, ended_at >= ? AS isInSpan, sum(count) AS count, sum(cost_usd) AS costUsd,
       sum(cost_usd * (started_at < ?)) AS straddlingUsd
     FROM entries INDEXED BY entries_by_outcome
     WHERE agent_id = ? AND quiet = 0 AND outcome IN (${EVERY_OUTCOME}) AND ended_at >= ? AND ended_at < ?
     GROUP BY kind, outcome, isInSpan`,
    since,
    first.start,
    agentId,
    first.start,
    first.start + PERIOD_MS,
  );
  const usd = (isInSpan: number): number =>
    ended.reduce((sum, row) => sum + (row.isInSpan === isInSpan ? row.costUsd : 0), 0);
  const count = (outcome: Outcome): number =>
    ended.find((row) => row.kind === 'tick' && row.outcome === outcome && row.isInSpan === 1)?.count ?? 0;
  const ticks = REPORTED_OUTCOMES.map((outcome) => [outcome, count(outcome) + (later?.[outcome] ?? 0)]);
  // A tick's cost includes its background work, which the totals of later periods may hold as well.
  const ceilingUsd = first.usd + ended.reduce((sum, row) => sum + row.straddlingUsd, 0);
  // One falls short when a turn ran past the period's end, and the other when one began before its start.
  const firstUsd = Math.max(Math.min(usd(1), ceilingUsd), first.usd - usd(0));
  const hasFirstTrials = first.trialUsd > 0 && ranTrialBetween(database, agentId, since, first.start + PERIOD_MS);
  const trialUsd = (hasFirstTrials ? first.trialUsd : 0) + (later?.trialUsd ?? 0);
  const costUsd = firstUsd + (later?.costUsd ?? 0) + trialUsd;
  return { ticks: Object.fromEntries(ticks) as AgentReport['ticks'], costUsd, trialUsd };
}

function lastCheckAmong(database: Database, mentions: Mention[]): AgentReport['lastCheck'] {
  const clause = 'WHERE id IN (SELECT value FROM json_each(?)) AND check_result NOT NULL ORDER BY id DESC LIMIT 1';
  return selectEntries(database, clause, JSON.stringify(mentions.map(({ entryId }) => entryId)))[0]?.check ?? null;
}

function listTurns(database: Database, { agentId, since, limit }: Span, outcome: Outcome): Listed<Mention> {
  const turns = database.all<Mention>(
    `SELECT id AS entryId, number, started_at AS at, coalesce(iif(outcome = 'worked', summary, NULL), reason) AS text
     FROM entries WHERE agent_id = ? AND quiet = 0 AND outcome = ? AND ended_at >= ? ORDER BY ended_at DESC LIMIT ?`,
    agentId,
    outcome,
    since,
    limit + 1,
  );
  return listed(turns, limit);
}
