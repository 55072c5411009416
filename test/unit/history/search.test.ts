import { expect, test } from 'vitest';
import { history } from '../../support/history.ts';
import { findAll, indexAll, said } from './searching.ts';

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
  expect(['isError', 'nested', '[31m', '"twice say"', '\u001b[0m'].flatMap(matches)).toEqual([]);
});

test.each(['before', 'after'])('words are found in any order, and a quoted phrase exactly, %s indexing', (when) => {
  const { database, addAgent, tick } = history();
  const texts = ['the tax test fails', 'a test of the tax rate', 'tax alone', 'test alone', '{"tax": 1}'];
  tick(addAgent('one'), texts.map(said));
  if (when === 'after') indexAll(database);
  const found = (text) =>
    findAll(database, text).map(({ snippet }) => `${snippet.before}[${snippet.match}]${snippet.after}`);

  expect(found('tax test')).toEqual(['a [test] of the tax rate', 'the [tax test] fails']);
  for (const text of ['"tax test"', 'fails "TAX  test"', '"tax test'])
    expect(found(text)).toEqual(['the [tax test] fails']);
  expect(found('"tax":')).toEqual(['{["tax":] 1}']);
  expect(['"test tax"', 'rate fails', '" "'].flatMap(found)).toEqual([]);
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
