import { expect, onTestFinished, test, vi } from 'vitest';
import { startHousekeeping } from '../../../electron/core/app/housekeeping.ts';
import { WriteQueue } from '../../../electron/core/store/write-queue.ts';
import { DAY_MS, HOUR_MS } from '../../../shared/duration.ts';
import { history } from '../../support/history.ts';
import { findAll, indexAll, said } from './searching.ts';

const DAMAGE = {
  'has other bytes': 'UPDATE search_parts SET lists = zeroblob(length(lists))',
  'is cut short': 'UPDATE search_parts SET lists = substr(lists, 1, 9)',
  'names the wrong buckets': 'UPDATE search_parts SET first_bucket = first_bucket - 1',
  'has lost its parts': 'DELETE FROM search_parts',
};

function indexedHistory() {
  const { database, addAgent, tick, at } = history();
  const agentId = addAgent('one');
  at(0);
  tick(agentId, [said('old needle')]);
  at(10 * DAY_MS);
  tick(agentId, [said('new needle')]);
  indexAll(database);
  return { database, say: (text) => tick(agentId, [said(text)]) };
}

function keepHouse(database, keepDays) {
  vi.useFakeTimers({ now: 10 * DAY_MS });
  const log = vi.fn();
  const writes = new WriteQueue(database, () => undefined, log);
  onTestFinished(startHousekeeping({ database, writes, log, settings: () => ({ keepDays, keepMb: null }) }).stop);
  return { writes, log };
}

const isIndexed = (database) =>
  database.number("SELECT indexed_to = (SELECT max(seq) FROM events) FROM search_progress WHERE source = 'events'");

test.each(Object.entries(DAMAGE))('a search finds all in a segment that %s', (_how, damage) => {
  const { database } = indexedHistory();
  database.exec(damage);
  expect(findAll(database, 'needle')).toHaveLength(2);
});

test.each(Object.entries(DAMAGE))(
  'indexing and pruning rebuild a segment that %s, and hold nothing',
  (_how, damage) => {
    for (const keepDays of [null, 5]) {
      const { database, say } = indexedHistory();
      database.exec(damage);
      say('newest needle');
      const { writes, log } = keepHouse(database, keepDays);
      vi.advanceTimersByTime(HOUR_MS);
      expect([writes.problem, log.mock.calls, isIndexed(database)]).toEqual([null, [], 1]);
      expect(findAll(database, 'needle')).toHaveLength(keepDays === null ? 3 : 2);
    }
  },
);

test('an unreadable event keeps no other from being indexed or found', () => {
  const { database, say } = indexedHistory();
  say('lost needle');
  database.exec("UPDATE events SET body = '{' WHERE body LIKE '%lost needle%'");
  say('newest needle');
  indexAll(database);
  expect(findAll(database, 'needle')).toHaveLength(3);
});

test('pruning and indexing log a failure, and run again', () => {
  const { database, say } = indexedHistory();
  say('newest needle');
  const { log } = keepHouse(database, 5);
  const failing = vi.spyOn(database, 'all').mockImplementation(() => {
    throw new Error('A passing fault');
  });
  vi.advanceTimersByTime(6000);
  failing.mockRestore();
  vi.advanceTimersByTime(HOUR_MS);

  expect(log.mock.calls.join()).toMatch(/Indexing failed.*A passing fault[^]*Pruning failed.*A passing fault/);
  expect(isIndexed(database)).toBe(1);
  expect(findAll(database, 'old needle')).toEqual([]);
});
