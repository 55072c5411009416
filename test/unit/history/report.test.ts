import { expect, test } from 'vitest';
import { absenceAt } from '../../../electron/core/app/absence.ts';
import { countGatedTicks } from '../../../electron/core/store/gate-savings.ts';
import { readOverview } from '../../../electron/core/store/overview.ts';
import { readReport } from '../../../electron/core/store/report/read-report.ts';
import { readTotals } from '../../../electron/core/store/spending.ts';
import { addToTrialTotals } from '../../../electron/core/store/totals.ts';
import { DAY_MS, MINUTE_MS } from '../../../shared/duration.ts';
import { NO_SPEND } from '../../../shared/ledger.ts';
import { headlineOf, partsOf } from '../../../shared/report-words.ts';
import { history, queriesOf } from '../../support/history.ts';

const minute = (count) => DAY_MS + count * MINUTE_MS;
const edited = (path) => ({ type: 'tool-result', id: 'c', isError: false, text: '', edit: { path, hunks: [] } });
const denied = (by) => ({ type: 'denied', id: 'c', tool: 'mcp__inbox__send_dm', by, reason: 'No' });

function reporting() {
  const past = history();
  const id = past.addAgent('one');
  const agents = [id, past.addAgent('silent')].map((each) => ({ id: each, name: 'name', isHeld: false }));
  const report = (since, { limit = 20, now = minute(1000), isHeld = false } = {}) => {
    past.flush();
    return readReport(past.database, [{ ...agents[0], isHeld }, agents[1]], { since: minute(since), limit, now });
  };
  return { ...past, id, report, at: (count) => past.at(minute(count)) };
}

test('what trials cost is in the cost and in the headline, unless they ended before the report begins', () => {
  const { id, tick, at, report, database } = reporting();
  addToTrialTotals(database, id, { ...NO_SPEND, costUsd: 1 }, minute(2));
  database.run("INSERT INTO trials VALUES (1, ?, ?, ?, NULL, '{}')", id, minute(1), minute(3));
  addToTrialTotals(database, id, { ...NO_SPEND, costUsd: 2 }, minute(40));
  at(41);
  tick(id, [], { usd: 0.5 });

  expect(report(0)).toMatchObject([{ costUsd: 3.5, trialUsd: 3 }]);
  expect(report(5)).toMatchObject([{ costUsd: 2.5, trialUsd: 2 }]);
  expect(headlineOf(report(5)[0])).toBe('1 worked · $2.00 in trials');
});

test('a report covers exactly what came after its start, even inside a quarter of an hour', () => {
  const { id, tick, at, report } = reporting();
  at(2);
  tick(id, [edited('/old'), denied('scope')], { usd: 8, summary: 'Seen already' });
  at(9);
  const first = tick(id, [edited('/a'), edited('/b')], { usd: 0.5, summary: 'Fixed a' });
  at(40);
  const second = tick(id, [edited('/a'), denied('timeout')], { usd: 0.25, summary: 'Fixed a again' });
  at(41);
  const third = tick(id, [], { outcome: 'failed', summary: 'Half a reply', reason: 'Overloaded' });

  const [agent, ...others] = report(5);
  expect(others).toEqual([]);
  expect(agent.costUsd).toBe(0.75);
  expect(headlineOf(agent)).toBe('2 worked · 1 failed');
  expect(partsOf(agent).flatMap(({ label, lines }) => lines.map((line) => [label, line.text, line.entryId]))).toEqual([
    ['Did', 'Fixed a again', second.id],
    ['Did', 'Fixed a', first.id],
    ['Changed', '/a ×2', second.id],
    ['Changed', '/b', first.id],
    ['Failed', 'Overloaded', third.id],
    ['Denied', 'send_dm, as nobody answered', second.id],
  ]);
  expect(report(5, { limit: 1 })[0]).toMatchObject({ ticks: { worked: 2 }, work: { hasMore: true } });
  expect(report(42)).toEqual([]);
});

test('a tick that runs past the first quarter of an hour is counted once, with all its cost', () => {
  const { id, journal, at, report } = reporting();
  at(10);
  let entry = journal.charge(journal.open({ agentId: id, kind: 'tick' }), { ...NO_SPEND, costUsd: 1 }, minute(12));
  at(20);
  entry = journal.charge(entry, { ...NO_SPEND, costUsd: 2 }, minute(20));
  journal.close(entry, { outcome: 'worked', reasonCode: 'tool', reason: 'Ran Bash' });
  expect(report(5)).toMatchObject([{ costUsd: 3, ticks: { worked: 1 }, work: { items: [{ text: 'Ran Bash' }] } }]);
});

test("what a tick's background work spends after the first quarter of an hour is counted once", () => {
  const { id, journal, tick, at, report } = reporting();
  at(10);
  const cause = tick(id, [], { usd: 1 });
  at(20);
  const background = journal.open({ agentId: id, kind: 'background' });
  journal.chargeLate(cause, background, { ...NO_SPEND, costUsd: 2 });
  expect(report(5)).toMatchObject([{ costUsd: 3 }]);
});

test('time held or asleep is cut to the report, and counted once where holds overlap', () => {
  const { id, journal, tick, at, report } = reporting();
  const note = (when, code) => {
    at(when);
    journal.note(id, code, code === 'held' ? `Held: at ${when}` : code);
  };
  note(0, 'held');
  note(30, 'released');
  note(40, 'held');
  note(45, 'held');
  note(60, 'stopped');
  // This one ends while Tickwork is closed.
  note(70, 'held');
  at(75);
  tick(id, [], { outcome: 'idle' });
  at(200);
  const missed = { outcome: 'missed', reasonCode: 'asleep', reason: 'Slept' };
  journal.record({ agentId: id, kind: 'tick', dueAt: minute(80), count: 120 }, missed);
  note(210, 'held');

  const [agent] = report(10, { now: minute(215), isHeld: true });
  expect(agent.gaps.items.map(({ text, ms }) => [text, ms / MINUTE_MS])).toEqual([
    ['at 210', 5],
    ['Slept', 120],
    ['at 70', 5],
    ['at 45', 15],
    ['at 40', 5],
    ['at 0', 20],
  ]);
  expect(headlineOf(agent)).toBe('1 idle · 120 missed · held 50 min · asleep 2 h');
  expect(report(211)).toEqual([]);
});

test('totals add up cost, tokens and outcomes by agent between two edges', () => {
  const { database, id, tick, at, addAgent } = reporting();
  const other = addAgent('other');
  for (const when of [1, 20, 59, 60]) {
    at(when);
    tick(id, [], { usd: 0.25, outcome: when === 20 ? 'failed' : 'worked' });
  }
  tick(other, [], { usd: 1, outcome: 'idle' });
  expect(readTotals(database, minute(0), minute(60))).toMatchObject([
    { agentId: id, costUsd: 0.75, tokens: { input: 30, output: 3 }, worked: 2, failed: 1, idle: 0 },
  ]);
  expect(readTotals(database, minute(60), minute(120)).map(({ costUsd }) => costUsd)).toEqual([0.25, 1]);
});

test('every query of a report goes through an index that bounds it, and none reads an event', () => {
  const { database, id, journal, tick, at, report } = reporting();
  at(1);
  tick(id, [edited('/a')]);
  journal.note(id, 'held', 'Held: why');
  const steps = new Set(queriesOf(database, () => report(0)).flatMap(({ plan }) => plan));
  expect([...steps].filter((step) => /^(SCAN|SEARCH) (entries|events|totals)|deeds USING/.test(step)).sort()).toEqual([
    'SEARCH deeds USING INDEX deeds_by_agent (agent_id=? AND kind=? AND at>?)',
    'SEARCH entries USING INDEX entries_by_agent (agent_id=? AND quiet=? AND rowid>? AND rowid<?)',
    'SEARCH entries USING INDEX entries_by_agent (agent_id=? AND quiet=?)',
    'SEARCH entries USING INDEX entries_by_outcome (agent_id=? AND outcome=? AND ended_at>? AND ended_at<?)',
    'SEARCH entries USING INDEX entries_by_outcome (agent_id=? AND outcome=? AND ended_at>?)',
    'SEARCH entries USING INDEX entries_holds (agent_id=? AND started_at<?)',
    'SEARCH entries USING INDEX entries_holds (agent_id=? AND started_at>?)',
    'SEARCH entries USING INTEGER PRIMARY KEY (rowid=?)',
    'SEARCH totals USING PRIMARY KEY (period_start>? AND period_start<?)',
  ]);
});

test('the last work and the count of gated ticks are read through indexes that hold nothing else', () => {
  const { database, id, journal, tick, flush } = reporting();
  const worked = tick(id, [], { summary: 'Fixed it' });
  tick(id, [], { outcome: 'idle' });
  journal.record({ agentId: id, kind: 'tick' }, { outcome: 'skipped', reasonCode: 'gate-empty', reason: 'Nothing' });
  flush();
  const queries = queriesOf(database, () => {
    expect(readOverview(database, [0, 1]).lastWork).toEqual([{ agentId: id, entryId: worked.id, summary: 'Fixed it' }]);
    expect(countGatedTicks(database, id, 0)).toBe(1);
  });
  expect(queries.flatMap(({ plan }) => plan)).toEqual(
    expect.arrayContaining([
      'SEARCH entries USING INDEX entries_in_order_by_outcome (agent_id=? AND outcome=?)',
      'SEARCH totals USING COVERING INDEX totals_gated (agent_id=? AND period_start>?)',
    ]),
  );
});

test('an absence replaces a report that was read, adds to one that was not, and a short pause is none', () => {
  const open = { lookedAt: minute(10), since: minute(0), isRead: false };
  const read = { ...open, isRead: true };
  expect(absenceAt(open, minute(100)).since).toBe(minute(0));
  expect(absenceAt(read, minute(100))).toMatchObject({ since: minute(10), isRead: false });
  expect(absenceAt(read, minute(12))).toEqual(read);
  expect(absenceAt({ ...open, since: null }, minute(12), true).since).toBe(minute(10));
  expect(absenceAt({ lookedAt: null, since: null, isRead: false }, minute(5)).since).toBe(minute(5) - DAY_MS);
});
