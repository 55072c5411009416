import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startSearchIndexer } from '../../../electron/core/app/search-indexer.ts';
import { deleteAgent } from '../../../electron/core/store/agents.ts';
import { pruneStep } from '../../../electron/core/store/retention.ts';
import { bucketsSought } from '../../../electron/core/store/search/grams.ts';
import { compactStep, indexStep } from '../../../electron/core/store/search/index-step.ts';
import { keysInAll } from '../../../electron/core/store/search/keys-in-all.ts';
import { beginMerge, SEGMENTS_PER_MERGE } from '../../../electron/core/store/search/merge-step.ts';
import { ROWS_PER_PAGE, searchPage } from '../../../electron/core/store/search/search-page.ts';
import { SEGMENT_CHARACTERS, SELECT_SEGMENTS } from '../../../electron/core/store/search/segments.ts';
import { searchTerms } from '../../../shared/search-terms.ts';
import { history, queriesOf } from '../../support/history.ts';
import { findAll, indexAll, said } from './searching.ts';

const noise = (seed) => createHash('sha512').update(String(seed)).digest('base64');
const rowsListed = (database, word) =>
  database
    .all(SELECT_SEGMENTS)
    .flatMap((segment) => keysInAll(database, segment, bucketsSought([word], undefined)).keys).length;

function readsOf(database, work) {
  const queries = queriesOf(database, work);
  const count = (table) => queries.filter(({ sql }) => sql.includes(table)).length;
  return { queries, rows: count('body AS content'), parts: count('search_parts') };
}

test('a search gives what a plain scan gives, whatever is written, indexed and deleted between its pages', () => {
  const { database, journal, addAgent, tick, flush, at } = history();
  const piece = fc.constantFrom('a', 'ab', 'The ', 'of ', 'x ', 'word', '世', '🎉', '"', '[1,', '0');
  const words = (maxLength) => fc.array(piece, { minLength: 1, maxLength }).map((pieces) => pieces.join('').trim());
  const change = fc.record({
    what: fc.constantFrom('say', 'say', 'say', 'fill', 'note', 'index', 'index', 'delete', 'compact', 'merge', 'skip'),
    agent: fc.nat(1),
    text: words(14),
    place: fc.nat(),
  });
  const query = fc.record({
    text: words(3),
    // Where it is given, the text is cut from a row instead.
    cut: fc.option(fc.tuple(fc.nat(), fc.nat(8), fc.integer({ min: 1, max: 30 })), { freq: 3 }),
    agent: fc.option(fc.nat(1), { freq: 2 }),
    limit: fc.integer({ min: 1, max: 4 }),
  });
  const agents = [addAgent('one'), addAgent('two')];
  let now = 0;

  const property = (changes, queries) => {
    const rows = [];
    for (const { what, agent, text, place } of changes) {
      at((now += 1));
      const row = { at: now, agentId: agents[agent], text };
      if (what === 'fill') row.text += '-'.repeat(SEGMENT_CHARACTERS / 2);
      if (what === 'say' || what === 'fill') tick(row.agentId, [said(row.text)]);
      if (what === 'note') journal.note(row.agentId, 'held', text);
      if (['say', 'fill', 'note'].includes(what)) rows.unshift(row);
      flush();
      if (what === 'index') indexStep(database);
      if (what === 'compact') compactStep(database);
      if (what === 'merge' && !compactStep(database))
        beginMerge(database, database.all(`${SELECT_SEGMENTS} WHERE source = 'events' ORDER BY last_key`));
      // Events with no words, so that the next ones are in another group.
      if (what === 'skip') tick(row.agentId, Array(place % 400).fill(said('')));
      if (what === 'delete' && rows.length > 0)
        database.run('DELETE FROM entries WHERE started_at = ?', rows.splice(place % rows.length, 1)[0].at);
    }
    for (const { text: typed, cut, agent, limit } of queries) {
      const letters = cut && Array.from(rows[cut[0] % rows.length]?.text.slice(0, 200) ?? '');
      const text = letters?.splice(cut[1], cut[2]).join('').trim() || typed;
      const agentId = agents[agent];
      const expected = rows.filter(
        (row) =>
          searchTerms(text.toLowerCase()).every((term) => row.text.toLowerCase().includes(term)) &&
          (agentId ?? row.agentId) === row.agentId,
      );
      const found = [];
      for (let cursor; cursor !== null; indexStep(database)) {
        const page = searchPage(database, { text, agentId, cursor, limit });
        found.push(...page.hits);
        cursor = page.next;
      }
      expect(found.map((hit) => hit.at)).toEqual(expected.map((row) => row.at));
    }
  };
  const lists = [fc.array(change, { minLength: 20, maxLength: 50 }), fc.array(query, { minLength: 12 })];
  const emptied = () => database.exec('DELETE FROM entries; DELETE FROM search_segments');
  fc.assert(fc.property(...lists, property).afterEach(emptied), { seed: 7, numRuns: 15 });
});

test('a search reads no row but its hits and few parts, even where every row has all of its words', () => {
  const { database, addAgent, tick } = history();
  const [talker, other] = [addAgent('talker'), addAgent('other')];
  tick(talker, [said('the 世界 needle')]);
  const common = (count) =>
    said(`The interface of ${count} is the theme of the type, which tests the value. `.repeat(9));
  for (let round = 0; round < 60; round += 1) {
    tick(other, [said('Nothing new'), said('This is the offset'), said('Content, winter')]);
    tick(
      talker,
      Array.from({ length: 70 }, (_, count) => common(70 * round + count)),
    );
  }
  const firstPage = readsOf(database, () => {
    expect(searchPage(database, { text: '世界', limit: 40 })).toMatchObject({ hits: [], next: expect.any(Object) });
  });
  expect(firstPage.rows).toBeLessThan(ROWS_PER_PAGE);
  const indexing = readsOf(database, () => indexAll(database));
  const segments = database.number('SELECT count(*) FROM search_segments');
  expect(segments).toBeGreaterThan(18);

  const searches = [
    ['needle', 1],
    ['世界', 1],
    ['needle the', 1],
    ['interface needle', 0],
    ['"the interface of the the"', 0],
    ['"the type is the value"', 0],
    ['"of the is"', 0],
    ['"is the ty"', 0],
    ['interface nothing', 0],
    ['the of new', 0],
    ['y g', 0],
    ['onter', 0],
    ['interface', 0, other],
  ].map(([text, hits, agentId]) => {
    const reads = readsOf(database, () => expect(findAll(database, text, { agentId })).toHaveLength(hits));
    expect(reads.rows, text).toBe(hits);
    expect(reads.parts, text).toBeLessThan(4 * segments + bucketsSought(searchTerms(text), agentId).length);
    return reads;
  });
  expect(readsOf(database, () => searchPage(database, { text: 'theme', limit: 40 }))).toMatchObject({ rows: 41 });

  const steps = new Set(
    [firstPage, indexing, ...searches].flatMap(({ queries }) => queries.flatMap(({ plan }) => plan)),
  );
  expect([...steps].filter((step) => /^SCAN (?!.*entries_running)|TEMP/.test(step))).toEqual([]);
});

test('small segments are merged in small steps, so that a search reads few parts of a long history', () => {
  const { database, addAgent, tick } = history();
  const agentId = addAgent('one');
  for (let count = 0; count <= SEGMENTS_PER_MERGE; count += 1)
    tick(agentId, [said(`needle ${count};`), said(`hay ${'-'.repeat(SEGMENT_CHARACTERS)}`)]);
  let steps = 0;
  for (; indexStep(database); steps += 1) if (steps % 20 === 0) expect(findAll(database, 'needle 7;')).toHaveLength(6);
  expect(steps).toBeGreaterThan(2 * SEGMENTS_PER_MERGE);
  expect(findAll(database, 'needle')).toHaveLength(SEGMENTS_PER_MERGE + 1);
  const { rows, parts } = readsOf(database, () => expect(findAll(database, 'hay needle')).toEqual([]));
  expect(rows).toBe(0);
  expect(parts).toBeLessThan(SEGMENTS_PER_MERGE / 4);

  database.exec("DELETE FROM events WHERE body LIKE '%hay%' AND seq % 16 > 0");
  while (indexStep(database)) expect(findAll(database, 'needle')).toHaveLength(SEGMENTS_PER_MERGE + 1);
  expect(rowsListed(database, 'hay')).toBe(8);
});

test('a page stops after a bounded number of rows, even where the index rules none out', () => {
  const { database, addAgent, tick } = history();
  tick(addAgent('one'), Array(2 * ROWS_PER_PAGE).fill(said('ab'.repeat(20))));
  indexAll(database);
  const text = 'ab'.repeat(21);
  const { rows } = readsOf(database, () => expect(searchPage(database, { text, limit: 40 }).next).not.toBeNull());
  expect(rows).toBeLessThan(ROWS_PER_PAGE);
  expect(findAll(database, text)).toEqual([]);
});

test('pruned and removed history leaves the index, and its room is reclaimed before more history goes', () => {
  const { database, addAgent, tick, at } = history();
  const [kept, removed] = [addAgent('kept'), addAgent('removed')];
  at(1000);
  tick(kept, [said('old needle')], { outcome: 'failed', reason: 'old needle' });
  at(2000);
  for (let count = 0; count < 3; count += 1) tick(kept, [said('new needle')]);
  tick(
    removed,
    Array.from({ length: 4000 }, (_, count) => said(`needle ${noise(count)}`)),
  );
  indexAll(database);
  expect(rowsListed(database, 'needle')).toBe(4005);

  deleteAgent(database, removed);
  while (pruneStep(database, { oldestAt: 1500, maxBytes: 384 * 1024 }));
  expect(findAll(database, 'needle').map(({ snippet }) => snippet.before)).toEqual(['new ', 'new ', 'new ']);
  expect(database.number('PRAGMA freelist_count')).toBe(0);

  vi.useFakeTimers();
  onTestFinished(startSearchIndexer({ database, writes: { problem: null } }).stop);
  vi.advanceTimersByTime(60_000);
  expect([rowsListed(database, 'needle'), rowsListed(database, 'old')]).toEqual([3, 0]);
  expect(database.number('SELECT total(length(lists)) FROM search_parts')).toBeLessThan(500);
});
