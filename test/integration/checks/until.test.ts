import { expect } from 'vitest';
import { followAlerts } from '../../support/alerts.ts';
import { commandLine } from '../../support/command-line.ts';
import { posixTest } from '../../support/posix-test.ts';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { textOf } from '../../support/shell-agent.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

const TWO_STEPS = 'echo run >> runs.log; echo "so far: $(cat steps | tr -d "\\n")."; test $(wc -l < steps) -ge 2';
const claimsDone = { name: 'mcp__tickwork__task_done', input: { summary: 'All done' } };

posixTest('it ticks until the command passes, whatever the model says, and stays done until Resume', async () => {
  const box = await sandbox(calling([bash('echo x >> steps'), claimsDone]));
  box.write('steps', '');
  const app = await supervisor(box);
  const notices = followAlerts(app.session);
  const command = { command: TWO_STEPS };
  const agent = await app.start({
    triggers: [{ every: '100ms' }],
    until: command,
    check: command,
    gate: { ...command, when: 'fails' },
  });
  const pid = await agent.child();
  await agent.reaches('done');
  await until(async () => (await alive([pid])).length === 0);

  expect((await agent.ticks()).map(({ check }) => check.result)).toEqual(['failed', 'passed']);
  expect(textOf(box.folder, 'runs.log')).toBe('run\n'.repeat(3));
  expect(box.model.requests.at(-1).text).toMatch(/<tickwork-data source="until".*>\nso far: x\.\n/);
  await expect
    .poll(notices)
    .toEqual([expect.stringMatching(/^Done in 2 ticks, about \$0\.\d+, 1 file changed \(\+2 −0\)\./)]);
  await expect(agent.act('wake')).rejects.toThrow('It is done');

  await app.core.close();
  const relaunched = await supervisor(box);
  relaunched.core.continueAsLeft();
  const again = relaunched.agent(agent.id);
  expect(await again.status()).toMatchObject({ state: 'done', pid: null });
  await again.update({ triggers: [] });
  expect((await again.act('resume')).state).not.toBe('done');
  await again.reaches('done');
  expect(await again.ticks()).toHaveLength(2);

  box.write('steps', 'x\n');
  await again.act('resume');
  await again.tick();
  await again.reaches('done');
});

posixTest(
  'a goal that is reached by changing a test says so, and one outside the files needs no snapshot',
  async () => {
    const box = await sandbox(calling([bash('echo true > a.test.sh')]));
    box.write('a.test.sh', 'false');
    const app = await supervisor(box);
    const agent = await app.start({ until: { command: 'sh a.test.sh' } });
    await agent.tick();
    await agent.reaches('done');
    expect((await agent.notes()).at(-1)).toContain('It changed tests: a.test.sh.');

    box.write('a.test.sh', 'false');
    await agent.update({ snapshots: false });
    await agent.act('resume');
    await agent.tick();
    await agent.reaches('done');
    expect((await agent.notes()).at(-1)).toMatch(/^Done in 1 tick, .*changes not recorded/);
  },
);

posixTest('run --until exits with 0 only once the agent is done', async () => {
  const box = await sandbox(calling([bash('echo x >> steps')]));
  box.write('steps', '');
  const tickwork = commandLine(box);
  const args = (count) => [
    'run',
    box.folder,
    '--prompt',
    'Go',
    '--allow-all',
    '--every',
    '1',
    '--name',
    'a',
    '--until',
    `test $(wc -l < steps) -ge ${count}`,
  ];
  expect(await tickwork.run(...args(2), '--ticks', '1')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('before a was done'),
  });
  expect((await tickwork.run(...args(2), '--ticks', '1', '--check', 'test -s steps')).exitCode).toBe(0);
  expect((await tickwork.jsonLines('ticks', 'a')).map(({ check }) => check)).toEqual([
    null,
    { result: 'passed', before: 'passed' },
  ]);
  expect(await tickwork.ls()).toMatchObject([{ state: 'done', pid: null }]);

  expect(await tickwork.ok(...args(2))).toContain('passes already');
  expect(await tickwork.ok(...args(3))).toContain('Done in 1 tick');
  const endless = tickwork.start(...args(1000));
  await endless.printed(/Goal not reached/);
  expect((await endless.end('SIGTERM')).exitCode).toBe(1);
});

posixTest('run --until exits with 1 on a lasting hold or a stop, and the next run tries afresh', async () => {
  const box = await sandbox(() => 'I cannot.');
  const tickwork = commandLine(box);
  const args = ['run', '.', '--prompt', 'Go', '--allow-all', '--until', 'test -e fixed', '--every'];
  expect(await tickwork.run(...args, '100ms')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('agent is held: 5 ticks in a row'),
  });
  expect(box.model.requests).toHaveLength(5);

  const again = tickwork.start(...args, '1h');
  await again.printed(/Running agent/);
  await tickwork.ok('wake', 'agent');
  await again.printed(/Goal not reached/);
  await tickwork.ok('stop', 'agent');
  expect(await again.ended).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('stopped before it was') });

  box.model.script = calling([bash('touch fixed')]);
  expect(await tickwork.ok(...args, '100ms')).toContain('Done in');
});
