import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { textOf } from '../../support/shell-agent.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

const OFTEN = [{ every: '100ms' }];

posixTest('a tick that repeats itself is told once at half of the limit, and ended at the limit', async () => {
  const box = await sandbox(() => ({ toolCalls: [bash('ls missing')] }));
  const agent = await (await supervisor(box)).start({ limits: { repeats: 6 } });
  const tick = await agent.tick();
  expect(tick).toMatchObject({ outcome: 'failed', reasonCode: 'stuck', reason: expect.stringContaining('ls missing') });
  const warnings = box.model.requests.map(({ text }) => text.split('seem stuck').length - 1);
  expect(warnings.slice(0, 6)).toEqual([0, 0, 0, 1, 1, 1]);
  expect(warnings.length).toBeLessThanOrEqual(7);

  box.model.script = calling(Array(8).fill(bash('sleep 0.01; ls missing')));
  expect((await agent.tick()).outcome).toBe('worked');
});

posixTest('ticks that go round in circles are held with the evidence, until the files change', async () => {
  const box = await sandbox(calling([bash('if test -e a; then rm a; else touch a; fi')]));
  const pause = 'while test -e ../wait; do touch ../waiting; sleep 0.05; done';
  const command = `echo run >> runs.txt; ${pause}; echo "1 failed in $(wc -l < runs.txt)ms"; test -e fixed`;
  box.write('.gitignore', 'runs.txt');
  const app = await supervisor(box);
  const agent = await app.start({ triggers: OFTEN, until: { command }, limits: { ticksWithoutProgress: 2 } });
  expect((await agent.hold('no-progress')).cause).toMatch(/^2 ticks in a row .* still fails: “1 failed in/);
  const atModel = async (each) =>
    (await each.ticks()).filter(({ outcome }) => !['skipped', 'missed'].includes(outcome)).length;
  expect(await atModel(agent)).toBe(3);

  await app.core.close();
  const relaunched = await supervisor(box);
  relaunched.core.continueAsLeft();
  const again = relaunched.agent(agent.id);
  const runs = () => textOf(box.folder, 'runs.txt').length;
  const before = runs();
  await until(() => runs() > before + 'run\n'.length);
  expect([(await again.status()).state, await atModel(again)]).toEqual(['held', 3]);

  // While the command runs, when it could be taken for one of its reports.
  box.write('../wait', '');
  await until(() => existsSync(join(box.folder, '../waiting')));
  box.write('hint.md', 'Try harder');
  rmSync(join(box.folder, '../wait'));
  await until(async () => (await atModel(again)) > 3);
  await again.hold('no-progress');
  box.write('fixed', '');
  await again.reaches('done');
});

posixTest(
  'a gate that keeps finding the same work holds until that changes, unless the ticks act elsewhere',
  async () => {
    const box = await sandbox(() => 'I cannot.');
    const inbox = box.addInbox();
    const limits = { ticksWithoutProgress: 2 };
    const agent = await (
      await supervisor(box)
    ).start({ triggers: OFTEN, gate: { tool: 'mcp__inbox__list_dms' }, limits });
    await agent.tickNumber(4);
    expect((await agent.status()).holds).toEqual([]);
    inbox.receive('ada', 'Help');
    expect((await agent.hold('no-progress')).cause).toMatch(/same work: .*ada/);
    expect(box.model.requests).toHaveLength(2);

    inbox.receive('bob', 'Hello');
    await until(() => box.model.requests.length === 4);
    await agent.hold('no-progress');

    const [{ id }] = inbox.unanswered();
    box.model.script = calling([{ name: 'mcp__inbox__send_dm', input: { id, text: 'Working on it' } }]);
    await agent.act('resume');
    await until(() => inbox.sent().length >= 5);
  },
);
