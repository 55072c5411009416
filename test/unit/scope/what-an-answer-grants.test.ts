import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { programsIn } from '../../../electron/core/permissions/describe-request.ts';
import { nameOfRequest } from '../../../shared/approval.ts';
import { posixTest } from '../../support/posix-test.ts';
import { scope } from './scope-under-test.ts';

const afterAlways = (tool, input, allow = []) =>
  scope({ allow: [...allow, ...scope({ allow }).decide(tool, input).alwaysRules] });

test.each([
  ['ls -l', 'Bash'],
  ['sed -i s/a/b/ notes && rm README.md', 'Bash (sed, rm)'],
  ['echo $(curl example.com)', 'Bash (echo, curl)'],
  ["sh -c 'ls; rm a'", 'Bash (sh, ls, rm)'],
  ['sudo -u bob rm a', 'Bash (sudo, …)'],
  ['ls; l\u202es', 'Bash (ls, l\\u{202e}s)'],
])('the headline of `%s` is %s', (command, headline) => {
  const call = { tool: 'Bash', input: { command } };
  expect(nameOfRequest({ ...call, programs: programsIn(call) })).toBe(headline);
});

test('the reason names each part that asks', () => {
  const { why } = scope({ allow: ['Bash(ls)'] }).decide('Bash', {
    command: 'sed -i s/a/b/ notes && ls && rm README.md',
  });
  expect(why.match(/`.*?`/g).sort()).toEqual(['`rm README.md`', '`sed -i s/a/b/ notes`']);
});

test.each([
  ['cat setup | sh', 'cat other | sh'],
  ['cd build && rm -r cache', 'rm -r cache'],
  ["python3 <<< 'print(1)'", "python3 <<< 'print(2)'"],
])('Always allow for `%s` does not cover `%s`', (command, other) => {
  const { bash } = afterAlways('Bash', { command }, ['Bash(cat *)']);
  expect([bash(command), bash(other)]).toEqual(['allow', 'ask']);
});

test('a command that was saved whole yields to a part that is off', () => {
  expect(scope({ allow: ['Bash(ls && rm a)'], off: ['Bash(rm *)'] }).bash('ls && rm a')).toBe('off');
});

test.each(['Read', 'Edit', 'Write'])('Always allow for a %s covers that file alone', (tool) => {
  const { file } = afterAlways(tool, { file_path: 'notes.md' });
  expect([file(tool, 'notes.md'), file(tool, 'other.md')]).toEqual(['allow', 'ask']);
});

// Windows allows neither character in a name.
posixTest('a backslash in a name does not turn the star behind it into a wildcard', () => {
  const { file } = afterAlways('Write', { file_path: 'a\\*' });
  expect([file('Write', 'a\\*'), file('Write', 'a\\b')]).toEqual(['allow', 'ask']);
});

test.each([
  ['WebFetch', { url: 'http://localhost:3000/' }, { url: 'http://localhost:2375/' }],
  ['WebFetch', { url: 'https://*/' }, { url: 'https://example.com/' }],
  ['WebFetch', { url: 'no address' }, { url: 'https://example.com/' }],
  ['Skill', { skill: 'two words' }, { skill: 'deploy' }],
  ['Bash', { command: 'sh <<EOF\nls\nEOF' }, { command: 'sh <<EOF\nrm a\nEOF' }],
])('Always allow for %s %j does not cover %j', (tool, input, other) => {
  expect(afterAlways(tool, input).verdict(tool, other)).toBe('ask');
});

test('an agent reads its own output and keeps notes in its memory, unless a rule says otherwise', () => {
  const ownFolders = { output: [resolve('/claude/mine')], autoMemory: [resolve('/claude/memory')] };
  const verdicts = (rules, tool, ...paths) =>
    paths.map((path) => scope(rules, { ownFolders }).file(tool, resolve('/claude', path)));
  const reading = { default: 'off', allow: ['Read'] };
  expect(verdicts(reading, 'Read', 'mine/a', 'memory/a.md', 'other/a', 'mine.jsonl')).toEqual([
    'allow',
    'allow',
    'off',
    'off',
  ]);
  expect(verdicts({}, 'Write', 'memory/a.md', 'memory/a.sh', 'mine/a.md')).toEqual(['allow', 'ask', 'ask']);
  expect(verdicts(reading, 'Write', 'memory/a.md')).toEqual(['off']);
  expect(verdicts({ ask: ['Write'] }, 'Write', 'memory/a.md')).toEqual(['ask']);
  expect(verdicts({ off: [`Read(${resolve('/claude')})`] }, 'Read', 'mine/a')).toEqual(['off']);
});
