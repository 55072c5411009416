import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedTests, scriptsOf } from '../../../electron/core/checks/changed-tests.ts';
import { printOf, printOfTestRun } from '../../../electron/core/checks/steady-text.ts';
import { suggestCheck } from '../../../electron/core/checks/suggest-check.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

const scripts = (all) => JSON.stringify({ scripts: all });
const folderWith = (files) => temporaryFolder(files).folder;

test.each([
  [{ 'package.json': scripts({ test: 'vitest' }) }, 'npm test'],
  [{ 'package.json': scripts({ test: 'vitest' }), 'pnpm-lock.yaml': '' }, 'pnpm test'],
  [{ 'package.json': scripts({ test: 'echo "Error: no test specified" && exit 1' }) }, null],
  [{ 'package.json': '{', 'Cargo.toml': '' }, 'cargo test'],
  [{ 'pyproject.toml': '' }, 'pytest'],
  [{ 'pyproject.toml': '', 'uv.lock': '' }, 'uv run pytest'],
  [{ 'go.mod': '' }, 'go test ./...'],
  [{ Makefile: 'all:\ncheck: all\ntest: all\n' }, 'make test'],
  [{ Makefile: 'test := 1\nall:\n' }, 'make'],
  [{}, null],
])('a folder with %j is offered the check %s', (files, command) => {
  expect(suggestCheck(folderWith(files))).toBe(command);
});

test("existing tests and the check's own scripts are flagged, and new tests, data and source are not", () => {
  const folder = folderWith({
    'package.json': scripts({ test: 'CI=1 node tools/run.js && npm run lint', lint: './lint' }),
  });
  const before = scriptsOf('npm test && grep -q ok status.txt && make', folder);
  const flagged = [
    'tools/run.js',
    'lint',
    'Makefile',
    'src/a.test.ts',
    'tests/data.json',
    'a_test.go',
    'test_a.py',
    'ATest.java',
  ];
  const harmless = ['status.txt', 'src/latest.ts', 'contest/a.js', 'package.json'];
  const files = [...flagged, ...harmless].map((path) => ({ path, existedBefore: true }));
  expect(changedTests([...files, { path: 'b.test.ts', existedBefore: false }], before, before)).toEqual(flagged);

  writeFileSync(join(folder, 'package.json'), scripts({ test: 'true' }));
  expect(changedTests([], before, scriptsOf('npm test', folder))).toEqual(['package.json']);
});

test('timings, the order of lines and chance make no new output, and a count or an id does', () => {
  const run = (n) =>
    `✖ sum (${n}.52ms)\n# duration_ms ${n}0.1\nStart at 10:0${n}:59\nTime: ${n}.2 s\n1 failed in 0.${n}s\nok a${n > 1 ? ' (7 ms)' : ''}`;
  expect(printOf(run(1))).toBe(printOf(run(2).split('\n').reverse().join('\n')));
  expect(printOfTestRun('pid 48211 in /tmp/a1b')).toBe(printOfTestRun('pid 50007 in /tmp/zz9'));
  expect(printOfTestRun('3 failed')).not.toBe(printOfTestRun('2 failed'));
  expect(printOf('[{"id":1699999123}]')).not.toBe(printOf('[{"id":1699999124}]'));
});
