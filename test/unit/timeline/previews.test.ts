import { expect, test } from 'vitest';
import { describeStray } from '../../../electron/core/agent/recording/remarks.ts';
import { describeCall, withinFolder } from '../../../shared/timeline/describe-call.ts';
import { describeWake } from '../../../shared/timeline/describe-wake.ts';
import { tellingPart } from '../../../shared/timeline/telling-part.ts';

const BANNER = '\n> shop@1.0.0 test\n> node --test --fail-fast\n\n';
const firstLines = (output, hasFailed) => tellingPart(output, hasFailed, 4).split('\n').slice(0, 4);

test.each([
  ['node', '✔ handles an error\n✔ adds', '✖ rounds tax (2ms)'],
  ['TAP', '# Subtest: fails safely\nok 1 - fails safely', 'not ok 2 - rounds tax'],
  ['Vitest', 'RUN v4\n \x1b[32m✓\x1b[0m error.test.ts', '\x1b[31mFAIL\x1b[0m tax.test.ts'],
  ['a script', 'starting\nloaded', 'TypeError: rate is not a function'],
  ['tsc', 'building\nstill building', 'src/tax.ts(3,1): error TS2304: Cannot find name'],
])('a failed run of %s is previewed from its failure', (_, before, failure) => {
  const output = `Exit code 1\n${BANNER}${before}\n${failure}\n\n  a\n  b\n  c\nnpm error code 1`;
  expect(firstLines(output, true)).toEqual(['Exit code 1', failure, '  a', '  b']);
});

test('a failure that names no error is previewed by its end, and a success by its start', () => {
  expect(firstLines('Exit code 2\na\nb\nc\nd\nno such branch', true)).toEqual([
    'Exit code 2',
    'c',
    'd',
    'no such branch',
  ]);
  expect(firstLines(`${BANNER}a\nb\nc\nd\nerror`, false)).toEqual(['a', 'b', 'c', 'd']);
  expect(firstLines('> only a quote', false)).toEqual(['> only a quote']);
});

test('paths in the folder are relative to it, and no other path is touched', () => {
  const folder = '/home/a (1)/shop';
  const call = { tool: 'Bash', input: { command: `cat "${folder}/a.js" ${folder}/.env` } };
  expect(describeCall(call, folder).gist).toBe('cat "a.js" .env');
  expect(withinFolder(`at (file://${folder}/a.js:3) \x1b[2m${folder}/b.js`, folder)).toBe('at (a.js:3) \x1b[2mb.js');
  const others = `${folder}-old/a.js /backup${folder}/a.js rm -r ${folder}/ x`;
  expect(withinFolder(others, folder)).toBe(others);
  expect(withinFolder('/etc/hosts', '')).toBe('/etc/hosts');
});

test('what woke a tick is told without the marks of JSON, and other text is left alone', () => {
  const messages = JSON.stringify([{ id: 4, from: { name: 'Ann' } }, { id: 5 }], null, 2);
  expect(describeWake(`The gate:\n${messages}`)).toBe('The gate: id 4 · from name Ann; id 5');
  for (const text of ['The gate:\n2 new files', 'The gate:\n[{"id":…', 'a.csv']) expect(describeWake(text)).toBe(text);
});

test('a notice between ticks is told in words', () => {
  const unknown = (raw) => describeStray({ type: 'unknown', name: 'system/news', raw });
  expect(unknown('{"type":"system","subtype":"news","content":"A hook failed"}')).toBe('Claude Code: A hook failed');
  expect(unknown('plain words')).toBe('Claude Code: plain words');
  expect(unknown('{"type":"system","cut')).toBe(
    'Claude Code: Sent a message that Tickwork does not know (system/news)',
  );
  expect(describeStray({ type: 'retry', error: 'overloaded' })).toBe('Claude Code is retrying a request: overloaded');
});
