import { expect, test } from 'vitest';
import { runConfined } from '../../../electron/core/workplace/sandbox/run-confined.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

// No real sandbox can be ended at just the moment at which it says this.
const COMPLAINT = "bwrap: Can't find source path /tmp/http.sock: No such file or directory";

async function errorOf(ending) {
  const temp = temporaryFolder().root;
  const cell = { walls: { folder: temp, withheld: [] }, env: {}, programs: {}, temp };
  const result = { code: 1, error: null, stderr: COMPLAINT, timedOut: false, aborted: false, ...ending };
  return (await runConfined('true', cell, {}, { run: async () => result })).error;
}

test('a command that is ended while its sandbox starts has timed out or was interrupted, and no sandbox is blamed', async () => {
  expect(await errorOf({})).toBe(`the sandbox did not start (${COMPLAINT})`);
  expect(await errorOf({ timedOut: true })).toBeNull();
  expect(await errorOf({ aborted: true })).toBeNull();
});
