import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  listEndedTicks,
  listModelTickStarts,
  listRunningEntries,
  listStripBars,
} from '../../../electron/core/store/entries.ts';
import { pruneStep } from '../../../electron/core/store/retention.ts';
import { readPage } from '../../../electron/core/store/timeline.ts';
import { readSpendBetween } from '../../../electron/core/store/totals.ts';
import { NO_SPEND } from '../../../shared/ledger.ts';
import { emptyLedger } from '../../support/ledger.ts';

const QUIET = { outcome: 'skipped', reasonCode: 'gate-empty', reason: 'The gate found nothing' };
const IDLE = { outcome: 'idle', reasonCode: 'no-calls', reason: 'Called no tool' };

test('paging in either direction tells every entry exactly once, with quiet ticks folded', () => {
  const { database, writes, journal, addAgent } = emptyLedger();
  const other = addAgent('other');
  let runs = 0;
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom('q', 'q', 'q', 't', 'n'), { size: 'medium' }),
      fc.integer({ min: 1, max: 5 }),
      (kinds, limit) => {
        const agentId = addAgent(String(++runs));
        for (const kind of kinds) {
          if (kind === 'n') journal.note(agentId, 'info', 'A note');
          else journal.record({ agentId, kind: 'tick' }, kind === 'q' ? QUIET : IDLE);
          journal.record({ agentId: other, kind: 'tick' }, QUIET);
        }
        writes.flush();
        const spell = ({ items }) =>
          items.map((item) => (item.type === 'quiet' ? 'q'.repeat(item.count) : item.entry.kind[0])).join('');

        let page = readPage(database, { agentId, limit });
        let backward = spell(page);
        while (page.hasEarlier) {
          page = readPage(database, { agentId, limit, beforeId: page.items[0].firstId ?? page.items[0].entry.id });
          backward = spell(page) + backward;
        }
        page = readPage(database, { agentId, limit, afterId: 0 });
        let forward = spell(page);
        while (page.hasLater) {
          page = readPage(database, {
            agentId,
            limit,
            afterId: page.items.at(-1).lastId ?? page.items.at(-1).entry.id,
          });
          forward += spell(page);
        }
        expect([backward, forward]).toEqual([kinds.join(''), kinds.join('')]);
      },
    ),
    { seed: 1, numRuns: 50 },
  );
});

test('no read of the ledger scans or sorts a table', () => {
  const { database, writes, journal, addAgent } = emptyLedger();
  const agentId = addAgent('a');
  for (const verdict of [QUIET, IDLE, QUIET]) journal.record({ agentId, kind: 'tick' }, verdict);
  writes.flush();
  const spies = (['all', 'number'] as const).map((method) => vi.spyOn(database, method));
  readPage(database, { agentId, limit: 5 });
  readPage(database, { agentId, limit: 5, afterId: 0 });
  listStripBars(database, agentId, 5);
  listEndedTicks(database, { agentId, afterId: 0, limit: 5 });
  listModelTickStarts(database, agentId, 0);
  listRunningEntries(database);

  const queries = spies.flatMap((spy) => [...spy.mock.calls]);
  const steps = queries.flatMap(([sql, ...values]) =>
    database.all(`EXPLAIN QUERY PLAN ${sql}`, ...values).map(({ detail }) => detail),
  );
  expect(steps.length).toBeGreaterThan(10);
  expect(steps.filter((step) => !/^SEARCH .*INDEX|^SCAN entries USING INDEX entries_running/.test(step))).toEqual([]);
});

test('nothing is published before it is committed', () => {
  const { database, writes, journal, pushes, addAgent } = emptyLedger();
  const agentId = addAgent('a');
  journal.append(journal.open({ agentId, kind: 'tick' }), { type: 'text', text: 'Hello' });
  expect(pushes).toEqual([]);
  writes.flush();
  expect(pushes.map(({ type }) => type)).toEqual(['entry', 'event']);
  expect(readPage(database, { agentId, limit: 1 }).items[0].events).toEqual([pushes[1].event]);
});

test('a write that is a bug is dropped alone, and a NUL does not cut a text short', () => {
  vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const { database, writes, journal, addAgent } = emptyLedger();
  const agentId = addAgent('a');
  journal.note(agentId, 'info', 'Before\0 it');
  journal.note(agentId + 1, 'info', 'Of no agent');
  journal.note(agentId, 'info', 'After');

  expect(writes.flush()).toBe(true);
  expect(readPage(database, { agentId, limit: 5 }).items.map(({ entry }) => entry.reason)).toEqual([
    'Before␀ it',
    'After',
  ]);
  expect(console.error).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('FOREIGN KEY'));
});

test('pruning takes the oldest first, spares running turns and the last tick, and leaves the totals', () => {
  const { database, writes, journal, addAgent } = emptyLedger();
  const agentId = addAgent('a');
  journal.open({ agentId, kind: 'background' });
  for (let count = 0; count < 500; count++) {
    const tick = journal.charge(journal.open({ agentId, kind: 'tick' }), { ...NO_SPEND, costUsd: 1 }, Date.now());
    journal.append(tick, { type: 'text', text: 'x'.repeat(10_000) });
    journal.close(tick, IDLE);
  }
  writes.flush();
  const numbersAfter = (retention) => {
    while (pruneStep(database, retention));
    return listEndedTicks(database, { agentId, afterId: 0, limit: 500 }).map(({ number }) => number);
  };

  const kept = numbersAfter({ oldestAt: 0, maxBytes: 4_000_000 });
  expect(kept.length).toBeGreaterThan(100);
  expect(kept.length).toBeLessThan(400);
  expect(kept[0]).toBe(501 - kept.length);
  expect(numbersAfter({ oldestAt: Date.now() + 1, maxBytes: Infinity })).toEqual([500]);
  expect(database.number('SELECT count(*) FROM events')).toBe(1);
  expect(listRunningEntries(database)).toHaveLength(1);
  expect(readSpendBetween(database, 0, Date.now() + 1).get(agentId)).toBe(500);
});
