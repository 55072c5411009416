import { expect } from 'vitest';
import { callsIn, plainlyWritten } from '../../../electron/core/changes/calls.ts';
import { posixTest as test } from '../../support/posix-test.ts';

const call = (tool, input, id = '1') => ({ type: 'tool-call', id, tool, input });
const written = (...events) => [...plainlyWritten(callsIn(events), '/work-folder')];

test.each([
  ['cat a > b 2>> c', ['b', 'c']],
  ['cat a; grep x b | head; npm test', []],
  ["sed -n 1p a && sed -i.bak 's/x/y/' 'b c'", ['s/x/y', 'b c']],
  ['cp a b', ['b']],
  ['cd src && rm a', ['src/a']],
  ['rm -r . ../elsewhere /etc/x', []],
  ['echo "rm a; > b"', []],
])('the command %s plainly writes %j', (command, paths) => {
  expect(written(call('Bash', { command }))).toEqual(paths);
});

test('a file tool plainly writes its file, unless it only reads or was denied', () => {
  const calls = ['Edit', 'Read', 'Write'].map((tool) => call(tool, { file_path: `/work-folder/${tool}` }, tool));
  expect(written(...calls, { type: 'denied', id: 'Write' })).toEqual(['Edit']);
});
