import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { movableClock } from '../../support/clock.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';

test('Stop returns although what the child was given cannot be removed', async () => {
  const box = await sandbox();
  const agent = await (await supervisor(box)).start();
  await agent.child();
  box.write('.claude/settings.json', { env: { UNAPPROVED: '1' } });
  await agent.tick();
  const copy = join(
    box.dataFolder,
    readdirSync(box.dataFolder).find((name) => name.startsWith('approved-settings')),
  );
  rmSync(copy);
  mkdirSync(join(copy, 'inner'), { recursive: true });

  expect(await agent.act('stop')).toMatchObject({ state: 'stopped', pid: null });
});

test('an effect that throws holds the agent with the cause, and its tick runs once the cause is gone', async () => {
  const clock = movableClock();
  const box = await sandbox();
  const agent = await (await supervisor(box)).start();
  await agent.child();
  using database = new DatabaseSync(join(box.dataFolder, 'tickwork.db'), { timeout: 5000 });
  database.exec('ALTER TABLE waking_values RENAME TO away');

  await agent.act('wake');
  const hold = await agent.hold('internal');
  expect(hold.cause).toContain('no such table');
  expect(await agent.tickNumber(1)).toMatchObject({ outcome: 'failed', reasonCode: 'internal' });

  database.exec('ALTER TABLE away RENAME TO waking_values');
  clock.moveTo(hold.retryAt);
  expect(await agent.tickNumber(3)).toMatchObject({ outcome: 'idle', trigger: 'wake' });
});
