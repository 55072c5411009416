import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test as anyTest } from 'vitest';
import { createFamily } from '../../../electron/core/process/family.ts';
import { newSpawnerId } from '../../../electron/core/process/marker.ts';
import { Standby } from '../../../electron/core/process/standby.ts';
import { until } from '../../support/until.ts';

const test = anyTest.runIf(process.platform === 'linux');
const MORE_THAN_ARE_KEPT = 10;

function standing() {
  const spawnerId = newSpawnerId();
  const standby = new Standby(spawnerId);
  const cwd = mkdtempSync(join(tmpdir(), 'tickwork-standby-'));
  onTestFinished(() => standby.close().then(() => rmSync(cwd, { recursive: true })));
  const run = (file, args = [], more = {}) =>
    standby.run({ file, args, cwd, env: { PATH: '/usr/bin:/bin' }, timeoutMs: 60_000, ...more });
  return { standby, cwd, run, processes: () => createFamily({ spawnerId, serial: null }).members() };
}

test('words, variables and folders reach the program as text, and none stays for the next', async () => {
  const { cwd, run } = standing();
  const odd = `it's $(touch a) \`touch b\` "é" \\ %s\n; touch c #`;
  const folder = join(cwd, odd);
  mkdirSync(folder);
  const said = async (...command) => (await run(...command)).stdout.toString();
  expect(await said('printf', ['%s|', odd, ''])).toBe(`${odd}||`);
  expect(await said('/usr/bin/printenv', ['ODD'], { env: { ODD: odd } })).toBe(`${odd}\n`);
  expect(await said('pwd', [], { cwd: folder })).toBe(`${folder}\n`);
  expect(await run('printenv', ['ODD'])).toMatchObject({ code: 1, stderr: '' });
  expect(readdirSync(cwd, { recursive: true })).toEqual([odd]);
});

test.for([0, 256, 4096, 1_000_000])('%i bytes of every value go in and come out whole', async (length) => {
  const { cwd, run } = standing();
  const bytes = Buffer.from(Array.from({ length }, (_, index) => index));
  writeFileSync(join(cwd, 'bytes'), bytes);
  expect((await run('cat', [], { input: bytes })).stdout.equals(bytes)).toBe(true);
  expect((await run('cat', ['bytes'])).stdout.equals(bytes)).toBe(true);
});

test('a failure, a missing program, a time limit and a killed shell each end one command only', async () => {
  const { run, processes } = standing();
  expect(await run('sh', ['-c', 'echo no >&2; exit 3'])).toMatchObject({ code: 3, stderr: 'no\n' });
  expect(await run('no-such-program')).toMatchObject({ code: null, error: expect.stringContaining('ENOENT') });
  expect(await run('sleep', ['600'], { timeoutMs: 50 })).toMatchObject({ code: null, signal: 'SIGKILL' });
  expect(await run('sh', ['-c', 'kill $PPID; sleep 600'])).toMatchObject({ code: null, signal: 'SIGTERM' });
  await until(async () => (await processes()).length === 0);
  expect((await run('true', [], { input: 'never read' })).code).toBe(0);
});

test('long commands hold up no short one, and closing leaves no process', async () => {
  const { standby, cwd, run, processes } = standing();
  const pipes = Array.from({ length: MORE_THAN_ARE_KEPT }, (_, index) => join(cwd, `pipe${index}`));
  execFileSync('mkfifo', pipes);
  const long = Promise.all(pipes.map((pipe) => run('cat', [pipe])));
  expect((await run('true')).code).toBe(0);
  for (const pipe of pipes) writeFileSync(pipe, pipe);
  expect((await long).map(({ stdout }) => stdout.toString())).toEqual(pipes);
  await until(async () => (await processes()).length < MORE_THAN_ARE_KEPT);
  await standby.close();
  await until(async () => (await processes()).length === 0);
});
