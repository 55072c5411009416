import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { deleteAgent } from '../../../electron/core/store/agents.ts';
import { pruneStep } from '../../../electron/core/store/retention.ts';
import { indexStep } from '../../../electron/core/store/search/index-step.ts';
import { ROWS_PER_PAGE, searchPage } from '../../../electron/core/store/search/search-page.ts';
import { history, queriesOf } from '../../support/history.ts';

const said = (text) => ({ type: 'text', text });
const indexAll = (database) => {
  while (indexStep(database));
};

function findAll(database, text, more = {}) {
  const hits = [];
  let cursor;
  do {
    const page = searchPage(database, { text, cursor, limit: 40, ...more });
    hits.push(...page.hits);
    cursor = page.next;
  } while (cursor);
  return hits;
}

const AS_TYPED = [
  'src/app/main.test.ts',
  String.raw`C:\Users\ana\notes.txt`,
  'say "hello" twice',
  "it's 100%_done",
  'a OR b NOT c*',
  'NEAR(x, y) ^start col:value',
  '退款已处理',
  '世界',
  '🎉🎉🎉',
  '→',
  '"""',
];

test.each(['before', 'after'])('text is found as typed %s it is indexed', (when) => {
  const { database, addAgent, tick } = history();
  const agent = addAgent('one');
  tick(agent, [said('a b c, hello, src app main'), ...AS_TYPED.map((text) => said(`前${text}后`))]);
  tick(agent, [
    said('ÉCOLE İstanbul ΟΔΟΣΤΡΩΜΑ cafe\u0301 first\n   second nul\0after'),
    { type: 'tool-call', id: 'c', tool: 'Bash', input: { command: 'grep "a\\b"', nested: [{ ticket: 55_210 }] } },
    { type: 'tool-result', id: 'c', isError: false, text: '\u001b[31mFAIL\u001b[0m dates' },
    { type: 'tool-result', id: 'e', isError: false, text: '', edit: { path: 'f', hunks: [{ lines: ['+const tz'] }] } },
  ]);
  if (when === 'after') indexAll(database);
  const matches = (text) => findAll(database, text).map(({ snippet }) => snippet.match);

  for (const text of AS_TYPED) expect(matches(text)).toEqual([text]);
  expect(['école', 'istanbul', 'ΟΔΟΣ', 'café', 'first second', 'nul after'].flatMap(matches)).toEqual([
    ...['ÉCOLE', 'İstanbul', 'ΟΔΟΣ', 'café', 'first second', 'nul after'],
  ]);
  const labels = (text) => findAll(database, text).map(({ label }) => label);
  expect(['grep "a\\b"', '55210', 'FAIL dates', 'const tz'].flatMap(labels)).toEqual([
    'Bash',
    'Bash',
    'Output',
    'Edit',
  ]);
  // The JSON's keys are no part of the text, and having every trigram is not enough.
  expect(['isError', 'nested', '[31m', 'say "hello" say "hello"', '\u001b[0m'].flatMap(matches)).toEqual([]);
});

test('hits come once each, newest first, across agents, notes, and indexed and unindexed rows', () => {
  const { database, journal, addAgent, tick, flush, at } = history();
  const agents = [addAgent('one'), addAgent('two')];
  const expected = [];
  for (let count = 0; count < 300; count += 1) {
    at(1000 + count);
    if (count % 7 === 0) journal.note(agents[count % 2], 'held', `needle ${count}`);
    else if (count % 7 === 1) tick(agents[count % 2], [], { outcome: 'failed', reason: `needle ${count}` });
    else tick(agents[count % 2], [said('hay'), said(`needle ${count}`)]);
    flush();
    expected.unshift(count);
    if (count === 200) indexAll(database);
  }
  const numbers = (text, more) => findAll(database, text, more).map(({ at }) => at - 1000);
  expect(numbers('needle')).toEqual(expected);
  expect(numbers('ee')).toEqual(expected);
  for (const text of ['needle', 'ee'])
    expect(numbers(text, { agentId: agents[1] })).toEqual(expected.filter((count) => count % 2 === 1));
});

test('the reason of a tick that was running while the index moved on is found', () => {
  const { database, journal, addAgent, tick, flush } = history();
  const running = journal.open({ agentId: addAgent('slow'), kind: 'tick' });
  tick(addAgent('quick'), [said('done')]);
  indexAll(database);
  journal.close(running, { outcome: 'failed', reasonCode: 'silence', reason: 'No output for 6 min' });
  flush();
  indexAll(database);
  expect(findAll(database, 'no output')).toMatchObject([{ entryId: running.id, seq: null, number: 1 }]);
});

test('a snippet is the text around the hit, and cuts no character in half', () => {
  const { database, addAgent, tick } = history();
  tick(addAgent('one'), [said(`${'🎉'.repeat(500)}-needle-${'🎉'.repeat(500)}`)]);
  const [{ snippet }] = findAll(database, 'NEEDLE');
  expect(snippet).toEqual({ before: `…${'🎉'.repeat(24)}-`, match: 'needle', after: `-${'🎉'.repeat(109)}…` });
});

test('an indexed search reads only its hits, and a short one a bounded page, with no scan in any plan', () => {
  const { database, addAgent, tick } = history();
  const agent = addAgent('one');
  tick(agent, [said('the 世界 needle')]);
  tick(
    agent,
    Array.from({ length: 4 * ROWS_PER_PAGE }, (_, count) => said(`hay ${count}`)),
  );
  const indexing = queriesOf(database, () => indexAll(database));
  const indexed = queriesOf(database, () => expect(findAll(database, 'needle')).toHaveLength(1));
  expect(indexed.length).toBeLessThan(10);

  const short = queriesOf(database, () => {
    expect(searchPage(database, { text: '世界', limit: 40 })).toMatchObject({ hits: [], next: expect.any(Object) });
  });
  expect(short.length).toBeLessThan(1.1 * ROWS_PER_PAGE);
  expect(findAll(database, '世界')).toHaveLength(1);

  const steps = new Set([...indexing, ...indexed, ...short].flatMap(({ plan }) => plan));
  expect(
    [...steps].filter((step) => /^SCAN (?!.*(VIRTUAL TABLE INDEX \d+:M|entries_running))|TEMP/.test(step)),
  ).toEqual([]);
});

test('pruned and removed history leaves the index, and its room is reclaimed before more history goes', () => {
  const { database, addAgent, tick, at } = history();
  const [kept, removed] = [addAgent('kept'), addAgent('removed')];
  const noise = (seed) => createHash('sha512').update(String(seed)).digest('base64');
  const inIndex = (table) => database.number(`SELECT count(*) FROM ${table} WHERE ${table} MATCH '"eed"'`);
  at(1000);
  tick(kept, [said('old needle')], { outcome: 'failed', reason: 'old needle' });
  at(2000);
  for (let count = 0; count < 3; count += 1) tick(kept, [said('new needle')]);
  tick(
    removed,
    Array.from({ length: 4000 }, (_, count) => said(`needle ${noise(count)}`)),
  );
  indexAll(database);
  expect([inIndex('events_search'), inIndex('entries_search')]).toEqual([4004, 1]);

  deleteAgent(database, removed);
  while (pruneStep(database, { oldestAt: 1500, maxBytes: 384 * 1024 }));
  expect([inIndex('events_search'), inIndex('entries_search')]).toEqual([3, 0]);
  expect(findAll(database, 'needle').map(({ snippet }) => snippet.before)).toEqual(['new ', 'new ', 'new ']);
});
