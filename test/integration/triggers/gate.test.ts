import { expect, test } from 'vitest';
import { runGate } from '../../../electron/core/gates/run-gate.ts';
import { placeAt } from '../../../electron/core/workplace/place.ts';
import { fail, ok } from '../../../shared/problem.ts';
import { posixTest } from '../../support/posix-test.ts';
import { testSpawner } from '../../support/spawner.ts';

const IS_WINDOWS = process.platform === 'win32';
const PATH = IS_WINDOWS ? `${process.env.SystemRoot}\\System32` : '/usr/bin:/bin';

const run = (gate, { baseline = null, result = ok([]), env = {} } = {}) =>
  runGate(gate, baseline, {
    place: placeAt('/', { PATH, ...env }, testSpawner()),
    callTool: () => Promise.resolve(result),
  });

test.each([
  [{ command: 'exit 0' }, 'work'],
  [{ command: 'exit 1' }, 'quiet'],
  [{ command: 'no-such-command' }, 'failed'],
  [{ command: 'echo FAIL', pattern: '^FAIL$' }, 'work'],
])("the gate %j gives %s in every system's shell", async (gate, verdict) => {
  expect((await run(gate)).verdict).toBe(verdict);
});

// These commands are for sh, and Windows' shell is cmd.exe.
posixTest.each([
  [{ command: 'echo "task was unexpected at this time." >&2; exit 1' }, 'failed', /unexpected/],
  [{ command: `echo "'grep' is not recognized as an internal or external command," >&2; exit 1` }, 'failed', /grep/],
  [{ command: 'true', when: 'fails' }, 'quiet', /exited with 0/],
  [{ command: 'false', when: 'fails' }, 'work', /exited with 1/],
  [{ command: 'no-such-command', when: 'fails' }, 'failed', /exited with 127: .*not found/],
  [{ command: 'echo FAIL; exit 2', pattern: 'FAIL' }, 'failed', /exited with 2/],
  [{ command: 'kill -9 $$' }, 'failed', /SIGKILL/],
  [{ command: 'sleep 600', timeout: '20ms' }, 'failed', /did not finish in 20 ms/],
  [{ command: 'echo ok; echo FAIL a >&2; exit 1', pattern: '^FAIL' }, 'work', /matches/],
  [{ command: 'echo ok', pattern: '^FAIL' }, 'quiet', /does not match/],
  [{ command: 'echo FAIL', pattern: '^FAIL', when: 'fails' }, 'quiet', /exited with 0/],
  [{ command: `echo ${'a'.repeat(60)}!`, pattern: '^(a+)+$' }, 'failed', /took too long/],
  [{ command: 'seq 300000; echo FAIL', pattern: '^FAIL' }, 'failed', /too long to search/],
  [{ command: 'echo FAIL; seq 300000', pattern: '^FAIL' }, 'work', /matches/],
])('the gate %j gives %s', async (gate, verdict, reason) => {
  expect(await run(gate)).toMatchObject({ verdict, reason: expect.stringMatching(reason) });
});

posixTest('"changed" looks at what a command prints, not at its progress meter', async () => {
  const gate = { command: 'echo $STATE; echo $$ >&2', changed: true };
  const first = await run(gate, { env: { STATE: 'a' } });
  const same = await run(gate, { env: { STATE: 'a' }, baseline: first.fingerprint });
  const other = await run(gate, { env: { STATE: 'b' }, baseline: first.fingerprint });
  expect([first.verdict, same.verdict, other.verdict]).toEqual(['work', 'quiet', 'work']);
});

test("a tool's empty result is no work, any other is, and its error is a failure", async () => {
  const verdictOf = async (result) => (await run({ tool: 'mcp__a__b', arguments: {} }, { result })).verdict;
  for (const blocks of [[], [' \n'], ['[]'], ['{ }'], ['null'], ['[\n]', '']]) {
    expect(await verdictOf(ok(blocks))).toBe('quiet');
  }
  for (const blocks of [['0'], ['[{}]'], ['[]', 'x']]) expect(await verdictOf(ok(blocks))).toBe('work');
  expect(await verdictOf(fail('tool', 'Not connected.', ''))).toBe('failed');
});
