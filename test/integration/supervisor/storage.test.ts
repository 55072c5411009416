import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test, vi } from 'vitest';
import { DATABASE_FILE } from '../../../electron/core/app/create-core.ts';
import { DAY_MS } from '../../../shared/duration.ts';
import { movableClock } from '../../support/clock.ts';
import { commandLine } from '../../support/command-line.ts';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

test('after a SIGKILL of the app in mid-tick nothing is left, the cut tick reads interrupted, and the agent resumes', async () => {
  const strays = 'setsid sleep 600 >/dev/null 2>&1 & echo $! $$ > pids.tmp; mv pids.tmp pids; sleep 600';
  const box = await sandbox(calling([{ name: 'mcp__inbox__list_dms' }, bash(strays)]));
  const inbox = box.addInbox();
  const tickwork = commandLine(box);
  // Inside a sandbox, processes have numbers of their own.
  tickwork.start('run', '.', '--prompt', 'Work.', '--every', '1h', '--allow-all', '--no-sandbox');
  await until(() => existsSync(`${box.folder}/pids`));
  const [{ pid, sessionId }] = await tickwork.ls();
  const pids = [pid, ...inbox.serverPids(), ...readFileSync(`${box.folder}/pids`, 'utf8').split(' ').map(Number)];
  expect(await alive(pids)).toHaveLength(4);

  process.kill(JSON.parse(readFileSync(join(box.dataFolder, 'owner.json'), 'utf8')).pid, 'SIGKILL');
  await until(async () => (await alive(pids)).length === 0);

  const stored = () => {
    using database = new DatabaseSync(join(box.dataFolder, DATABASE_FILE), { readOnly: true });
    return ['entries', 'agent_memory'].map((table) => database.prepare(`SELECT * FROM ${table}`).all());
  };
  const beforeReading = stored();
  await tickwork.ls();
  expect(stored()).toEqual(beforeReading);

  box.model.script = () => 'Done.';
  const app = await supervisor(box);
  app.core.continueAsLeft();
  const agent = app.agent((await app.call('agents.list', {}))[0].id);
  expect(await agent.tickNumber(2)).toMatchObject({ outcome: 'idle' });
  const [cut] = await agent.ticks();
  expect(cut).toMatchObject({ sessionId, outcome: 'interrupted', reasonCode: 'app-died' });
  expect(cut.costUsd).toBeGreaterThan(0);
});

test('a full disk holds the agents and says why, and nothing is lost once there is room again', async () => {
  const box = await sandbox(() => ({ text: 'long '.repeat(40_000), usage: { outputTokens: 10 } }));
  const prepare = vi.spyOn(DatabaseSync.prototype, 'prepare');
  const app = await supervisor(box);
  const connection = prepare.mock.contexts[0];
  prepare.mockRestore();
  const agent = await app.start();
  await agent.child();

  // SQLite then fails exactly as it does on a full disk.
  connection.exec('PRAGMA max_page_count = 1');
  await agent.act('wake');
  expect((await agent.hold('disk-full')).cause).toContain(box.dataFolder);
  await agent.reaches('held');
  expect((await app.call('app.status', {})).problem).toMatchObject({ code: 'disk-full' });
  expect(await agent.ticks()).toEqual([]);

  connection.exec('PRAGMA max_page_count = 1000000');
  await agent.reaches('waiting');
  const tick = await agent.tickNumber(1);
  expect((await agent.events(tick.id)).find(({ type }) => type === 'text').text).toHaveLength(200_000);
  expect(box.model.requests).toHaveLength(1);
});

test('a damaged or newer database is refused with the reason, and not a byte of it changes', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  await app.add();
  await app.core.close();
  const path = join(box.dataFolder, DATABASE_FILE);
  const healthy = readFileSync(path);
  const expectRefusal = async (bytes, reason) => {
    writeFileSync(path, bytes);
    await expect(supervisor(box)).rejects.toThrow(reason);
    expect(readFileSync(path).equals(bytes)).toBe(true);
    for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true });
  };

  const newer = Buffer.from(healthy);
  const USER_VERSION_OFFSET = 60;
  newer.writeUInt32BE(999, USER_VERSION_OFFSET);
  await expectRefusal(newer, /written by a newer Tickwork/);
  await expectRefusal(Buffer.from('Not a database. '.repeat(500)), /is damaged/);
  await expectRefusal(healthy.subarray(0, healthy.length / 2), /is damaged/);
  await expectRefusal(Buffer.from(healthy).fill(0x55, 4096), /is damaged/);
});

test('history past its age or size is deleted, tick numbers go on, and the files are private', async () => {
  const clock = movableClock();
  const box = await sandbox(() => ({ text: 'long '.repeat(50_000), usage: { inputTokens: 10, outputTokens: 10 } }));
  const app = await supervisor(box);
  const agent = await app.start({ clear: 'every-tick' });
  const numbers = async () => (await agent.ticks()).map(({ number }) => number);
  await agent.tick();
  clock.moveBy(40 * DAY_MS);
  await agent.tick();
  await agent.tick();

  await app.call('settings.set', { changes: { keepDays: 30 } });
  await expect.poll(numbers, { timeout: 60_000 }).toEqual([2, 3]);

  for (let count = 0; count < 3; count++) await agent.tick();
  const { spentTodayUsd } = await agent.status();
  await app.call('settings.set', { changes: { keepMb: 1 } });
  await until(async () => !(await numbers()).includes(2));
  await app.core.close();

  const relaunched = (await supervisor(box)).agent(agent.id);
  expect((await relaunched.status()).spentTodayUsd).toBeCloseTo(spentTodayUsd, 9);
  await relaunched.act('resume');
  expect((await relaunched.tick()).number).toBe(7);
  expect(readFileSync(join(box.dataFolder, 'tickwork.log'), 'utf8')).toMatch(/agent: claude started as process \d+/);
  expect(readdirSync(box.dataFolder).filter((name) => statSync(join(box.dataFolder, name)).mode & 0o077)).toEqual([]);
});
