import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { readOwnerRecord } from '../../../electron/core/app/owner-record.ts';
import { commandLine } from '../../support/command-line.ts';
import { confined, linuxTest as test } from '../../support/confined.ts';
import { alive, familyOf } from '../../support/processes.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { DRAFT, workingFolderOf, write } from '../../support/trials.ts';
import { until } from '../../support/until.ts';

async function afterATick(fields = {}) {
  const { box, app, start } = await confined();
  const agent = await start(fields);
  const { tick } = await agent.run(write('a.txt', 'real\n'));
  await app.core.close();
  return { box, tick, agentId: agent.id, tickwork: commandLine(box) };
}

/** `try`, once its model has spent something and is in the middle of a long command. */
async function midTrial(box, tickwork) {
  box.model.script = calling([bash('seq 100000'), bash('mkdir -p a/b; chmod 500 a; touch began; sleep 600')]);
  const trying = tickwork.start('try', 'agent', '--prompt', DRAFT, '--json');
  const copy = workingFolderOf(await until(() => box.model.requests.find(({ prompt }) => prompt === DRAFT)));
  await until(() => existsSync(join(copy, 'began')));
  const { pid } = readOwnerRecord(box.dataFolder);
  return { trying, pid, family: await familyOf(pid), scratch: join(copy, '../../..') };
}

test('with no supervisor up, `try` gives an estimate and then its results, and starts no agent', async () => {
  const { box, tick, tickwork } = await afterATick({ check: { command: 'grep -q draft b.txt' } });
  box.model.script = calling([write('b.txt', 'draft\n')], 'Wrote it.');

  const json = await tickwork.run('try', 'agent', '--prompt', DRAFT, '--tick', String(tick.id), '--json');
  const text = await tickwork.run('try', 'agent', '--prompt', DRAFT, '--compare');

  expect(json).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^1 run on 1 tick: an estimated \$0\.\d+/) });
  expect(JSON.parse(json.stdout)).toMatchObject([
    {
      tick: tick.id,
      outcome: 'worked',
      costUsd: expect.any(Number),
      calls: [{ tool: 'Write', answer: 'ran' }],
      changes: { files: 1, added: 1, removed: 0 },
      check: { result: 'passed', before: 'failed' },
      files: ['b.txt'],
      record: { files: ['a.txt'] },
    },
  ]);
  expect(text.stdout).toMatch(/1 +record +worked +failed.*\n1 +current +worked +passed.*\n1 +draft +worked +passed/);
  expect(text.stdout).toContain('Would have changed: b.txt');
  expect(await tickwork.jsonLines('ticks', 'agent')).toHaveLength(1);
  expect(readFileSync(join(box.folder, 'a.txt'), 'utf8')).toBe('real\n');
});

test('`pin` and `unpin` keep a list, and bad input to them and to `try` is named', async () => {
  const { tick, tickwork } = await afterATick();

  expect(await tickwork.ok('pin', 'agent', String(tick.id))).toBe('Tick 1 is pinned.');
  expect(await tickwork.jsonLines('pin', 'agent')).toEqual([[tick.id]]);
  await tickwork.ok('unpin', 'agent', String(tick.id));
  expect(await tickwork.ok('pin', 'agent')).toBe('No tick is pinned.');
  expect(await tickwork.run('try', 'agent', '--prompt', DRAFT, '--tick', '999')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('no ended tick with the id 999'),
  });
  expect(await tickwork.run('try', 'agent', '--prompt', ' ')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('prompt'),
  });
});

test('Ctrl-C stops the trial, prints what it has, and leaves nothing', async () => {
  const { box, tickwork } = await afterATick();
  const { trying, family, scratch } = await midTrial(box, tickwork);

  const { exitCode, stdout } = await trying.end('SIGINT');

  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([{ outcome: 'interrupted' }]);
  expect(await alive(family)).toEqual([]);
  expect(existsSync(scratch)).toBe(false);
});

test('a kill leaves no process and no scratch folder, and the next launch closes the trial with its cost', async () => {
  const { box, agentId, tick, tickwork } = await afterATick();
  const { pid, family, scratch } = await midTrial(box, tickwork);

  process.kill(pid, 'SIGKILL');

  await until(async () => (await alive(family)).length === 0);
  expect(existsSync(scratch)).toBe(false);
  const app = await supervisor(box);
  const [{ id: trialId }] = await app.call('trials.list', { agentId });
  const trial = await app.call('trials.get', { agentId, trialId });
  expect(trial).toMatchObject({ endedAt: expect.any(Number), rows: [{ cells: [{}, { reasonCode: 'app-died' }] }] });
  expect(trial.costUsd).toBeGreaterThan(0);
  expect((await app.agent(agentId).status()).spentTodayUsd).toBeCloseTo(tick.costUsd + trial.costUsd, 6);
  expect(readdirSync(join(box.home, '.claude/projects'))).toHaveLength(1);
});
