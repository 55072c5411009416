import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DATABASE_FILE } from '../../../electron/core/app/create-core.ts';
import { superviseDataFolder } from '../../../electron/core/app/supervise-data-folder.ts';
import { Database } from '../../../electron/core/store/database.ts';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';

const { prepare } = DatabaseSync.prototype;

/** Until the function that it returns is called, each commit fails as SQLite's does on a full disk. */
function fillDisk() {
  const { run } = Database.prototype;
  const spy = vi.spyOn(Database.prototype, 'run').mockImplementation(function (sql, ...values) {
    if (sql !== 'COMMIT') return run.call(this, sql, ...values);
    throw Object.assign(new Error('database or disk is full'), { errcode: 13 });
  });
  onTestFinished(() => spy.mockRestore());
  return () => spy.mockRestore();
}

const wants = async (app) => (await app.call('agents.list', {})).map(({ want }) => want);

test('an agent that is stopped, paused or removed on a full disk does not run after a relaunch', async () => {
  const box = await sandbox();
  // With no program to start, the agents are running without the cost of a process.
  box.env.TICKWORK_CLAUDE = join(box.root, 'none');
  const app = await supervisor(box);
  const agents = [];
  for (const name of ['stopped', 'paused', 'removed', 'resumed']) agents.push(await app.start({ name }));
  const [stopped, paused, removed, resumed] = agents;

  const makeRoom = fillDisk();
  await stopped.act('stop');
  await paused.act('pause');
  await resumed.act('stop');
  await resumed.act('resume');
  expect(await app.session.call('agents.remove', { agentId: removed.id })).toMatchObject({
    problem: { code: 'disk-full', cause: expect.stringMatching(/not deleted yet/) },
  });
  await app.core.close();
  makeRoom();

  const reader = await supervisor(box, { supervise: false });
  expect(await wants(reader)).toEqual(['stopped', 'paused', 'stopped', 'running']);
  await reader.core.close();
  const relaunched = await supervisor(box);
  relaunched.core.continueAsLeft();
  await relaunched.agent(stopped.id).act('resume');
  await relaunched.core.close();
  expect(await wants(await supervisor(box))).toEqual(['running', 'paused', 'stopped', 'running']);
  expect(readdirSync(box.dataFolder).filter((name) => name.startsWith('agent-'))).toEqual([]);
});

// Windows does not let an open file be deleted.
posixTest('no tick begins once the data folder is deleted, and a stop that nothing can record fails', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  const agent = await app.start();
  await agent.child();

  rmSync(box.dataFolder, { recursive: true });
  await app.session.call('agents.act', { agentId: agent.id, action: 'wake' });

  expect((await agent.hold('database-gone')).cause).toContain(box.dataFolder);
  await expect(agent.act('stop')).rejects.toThrow(/may run again/);
  expect(box.model.requests).toEqual([]);
});

test('a launch that fails gives the cause and frees the data folder, so that the next one works', async () => {
  const box = await sandbox();
  const first = await supervisor(box);
  await first.add();
  await first.core.close();
  const { dataFolder, env } = box;
  const launch = () =>
    superviseDataFolder({ dataFolder, env, kind: 'window', askLoginShell: false, onWindowOpened() {} });
  const execute = (sql) => {
    using database = new DatabaseSync(join(dataFolder, DATABASE_FILE));
    database.exec(sql);
  };

  execute("UPDATE agents SET definition = 'x' || definition");
  expect(await launch()).toMatchObject({ problem: { code: 'database-damaged' } });
  execute('UPDATE agents SET definition = substr(definition, 2)');

  // This is first read once a write is waiting, which must not outlive the launch.
  vi.spyOn(DatabaseSync.prototype, 'prepare').mockImplementation(function (sql) {
    if (/FROM entries.*ended_at IS NULL/s.test(sql)) throw new Error('A passing fault');
    return prepare.call(this, sql);
  });
  onTestFinished(() => void vi.restoreAllMocks());
  expect(await launch()).toMatchObject({ problem: { cause: expect.stringContaining('A passing fault') } });
  vi.restoreAllMocks();

  const { value } = await launch();
  onTestFinished(value.close);
  expect((await value.core.connect().call('agents.list', {})).value).toHaveLength(1);
});
