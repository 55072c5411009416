import { deflateRawSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startHousekeeping } from '../../../electron/core/app/housekeeping.ts';
import { WriteQueue } from '../../../electron/core/store/write-queue.ts';
import { DAY_MS, HOUR_MS } from '../../../shared/duration.ts';
import { history } from '../../support/history.ts';
import { findAll, indexAll, said } from './searching.ts';

const textOf = (text) => `UPDATE search_texts SET deflated = x'${deflateRawSync(text).toString('hex')}'`;
const DAMAGE = {
  'does not inflate': "UPDATE search_texts SET deflated = x'ffff'",
  'is cut short': 'UPDATE search_texts SET deflated = substr(deflated, 1, 9)',
  'has an unreadable head': textOf('[[0,1\nneedle'),
  'names the wrong rows': textOf('[[70,1]]\nneedle'),
  'has lost its text': 'DELETE FROM search_texts',
};
const FILTER_DAMAGE = {
  'has lost its filter': 'DELETE FROM search_filters',
  'has a short filter': "UPDATE search_filters SET bits = x'ff'",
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

test.each(Object.entries({ ...DAMAGE, ...FILTER_DAMAGE }))('a search finds all in a block that %s', (_how, damage) => {
  const { database } = indexedHistory();
  database.exec(damage);
  expect(findAll(database, 'needle')).toHaveLength(2);
});

test.each(Object.entries(DAMAGE))('indexing and pruning rebuild a block that %s, and hold nothing', (_how, damage) => {
  for (const keepDays of [null, 5]) {
    const { database, say } = indexedHistory();
    database.exec(damage);
    say('newest needle');
    const { writes, log } = keepHouse(database, keepDays);
    vi.advanceTimersByTime(HOUR_MS);
    expect([writes.problem, log.mock.calls, isIndexed(database)]).toEqual([null, [], 1]);
    expect(findAll(database, 'needle')).toHaveLength(keepDays === null ? 3 : 2);
  }
});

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
