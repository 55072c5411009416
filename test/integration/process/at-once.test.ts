import { spawn } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { readProcFolder, startOf } from '../../../electron/core/process/proc-folder.ts';
import { runTrusted } from '../../../electron/core/process/run-trusted.ts';

test('programs that are asked for at once start one in each turn of the event loop, past one that cannot', async () => {
  let turn = 0;
  let counter = setImmediate(function count() {
    turn += 1;
    counter = setImmediate(count);
  });
  const turns = [];
  const onStart = () => turns.push(turn);
  subscribe('child_process', onStart);
  onTestFinished(() => {
    clearImmediate(counter);
    unsubscribe('child_process', onStart);
  });

  const run = (file) =>
    runTrusted({ file, args: ['--version'], cwd: tmpdir(), env: { PATH: process.env.PATH }, timeoutMs: 60_000 }, 'id');
  const results = await Promise.all(['git', 'git', 'no-such-program', 'git', 'git'].map(run));
  expect(results.map(({ code }) => code)).toEqual([0, 0, null, 0, 0]);
  expect(new Set(turns).size).toBe(5);
});

test.runIf(process.platform === 'linux')('an environment of many chunks is read whole', async () => {
  const value = '€'.repeat(20_000);
  const child = spawn('/bin/cat', { env: { LONG: value, LAST: '1' } });
  onTestFinished(() => void child.kill());
  // Its environment is in place once it answers.
  child.stdin.write('.');
  await once(child.stdout, 'data');
  const table = await readProcFolder(startOf(child.pid));
  expect(table.find(({ pid }) => pid === child.pid).environment).toEqual([`LONG=${value}`, 'LAST=1', '']);
});
