import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect } from 'vitest';
import { hasDischargingBattery } from '../../electron/core/process/battery.ts';
import { DATABASE_FILE } from '../../electron/core/app/create-core.ts';
import { commandLine } from '../support/command-line.ts';
import { posixTest } from '../support/posix-test.ts';
import { alive } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { bash, calling } from '../support/scripts.ts';
import { until } from '../support/until.ts';

const RUN = ['run', '.', '--prompt', 'Go.', '--every', '1h', '--allow-all'];

// The stand-ins are scripts for sh.
posixTest('run keeps the system awake in a tick, between ticks as keepAwake says, and never past its end', async () => {
  const box = await sandbox(calling([bash('until [ -e go ]; do sleep 0.1; done; rm go')]));
  const tickwork = commandLine(box);
  const isAwake = async () => (await alive(box.sleepStandIns.pids())).length > 0;
  await tickwork.ok('config', 'keepAwake', 'false');

  const running = tickwork.start(...RUN);
  await running.printed(/→ Bash/);
  await until(isAwake);
  box.write('go', '');
  await running.printed(/Tick 1 worked/);
  await until(async () => !(await isAwake()));

  await tickwork.ok('config', 'keepAwake', 'true');
  if (hasDischargingBattery('/sys/class/power_supply')) await tickwork.ok('wake', 'agent');
  await until(isAwake);
  await running.end('SIGKILL');
  await until(async () => !(await isAwake()));

  box.model.script = () => 'Done.';
  const before = box.sleepStandIns.pids().length;
  await tickwork.ok(...RUN, '--ticks', '1');
  expect(box.sleepStandIns.pids().length).toBeGreaterThan(before);
  expect(await isAwake()).toBe(false);
});

// Windows does not let an open file be deleted.
posixTest('run tells when it cannot keep the system awake or write, and fails once its data is gone', async () => {
  const box = await sandbox();
  box.sleepStandIns.refuse();
  const tickwork = commandLine(box);
  const running = tickwork.start(...RUN);
  await running.printed(/Tick 1 idle/);

  {
    using database = new DatabaseSync(join(box.dataFolder, DATABASE_FILE), { timeout: 5000 });
    database.exec('BEGIN IMMEDIATE');
    const waking = tickwork.run('wake', 'agent');
    await running.printed(/All agents are held: Tickwork cannot write to/);
    database.exec('ROLLBACK');
    await waking;
  }
  await running.printed(/takes writes again/);

  rmSync(box.dataFolder, { recursive: true });
  const { exitCode, stdout, stderr } = await running.ended;
  expect({ exitCode, stderr }).toEqual({
    exitCode: 1,
    stderr: expect.stringMatching(/was deleted, moved or replaced/),
  });
  expect(stdout.match(/cannot be kept awake \(\S+: Access denied\)/g)).toHaveLength(1);
});
