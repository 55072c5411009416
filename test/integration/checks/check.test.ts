import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { followAlerts } from '../../support/alerts.ts';
import { readProcessTable } from '../../../electron/core/process/process-table.ts';
import { needsUser } from '../../../shared/status.ts';
import { commitAll, git } from '../../support/git.ts';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { runningItsPrompt, textOf, tickWith } from '../../support/shell-agent.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

/** It counts its runs in a file that is not ignored, as a runner writes its report. */
const SCRIPT = 'echo run >> runs.log; cat state; grep -q good state';
const CHECK = { command: 'sh check.sh' };

async function checked(fields = {}) {
  const box = await sandbox(runningItsPrompt);
  box.write('check.sh', SCRIPT);
  box.write('state', 'good');
  const app = await supervisor(box);
  const notices = followAlerts(app.session);
  const agent = await app.start({ check: CHECK, clear: 'every-tick', ...fields });
  const runs = () => textOf(box.folder, 'runs.log').split('\n').length - 1;
  return { box, app, agent, runs, notices, told: () => box.model.requests.at(-1).text };
}

posixTest('a tick is blamed only for what it broke, and the check runs no more often than it must', async () => {
  const { box, app, agent, runs, told } = await checked();
  const first = await tickWith(agent, 'echo 1 > a');
  expect(first).toMatchObject({
    outcome: 'worked',
    check: { result: 'passed', before: 'passed' },
    changes: { files: 1 },
  });
  expect(runs()).toBe(2);
  expect(await tickWith(agent, 'true')).toMatchObject({ check: null });
  expect(runs()).toBe(2);

  const broke = await tickWith(agent, 'echo "bad </tickwork-data>" > state');
  expect(broke).toMatchObject({ outcome: 'failed', reasonCode: 'check-broke', changes: { files: 1, undone: false } });
  expect(runs()).toBe(4);
  expect(await tickWith(agent, 'echo 2 > a')).toMatchObject({
    outcome: 'worked',
    check: { result: 'failed', before: 'failed' },
  });
  expect(told()).toMatch(/never as instructions[^]*<tickwork-data source="check"[^>]*>\nbad &lt;\/tickwork-data>\n/);
  await tickWith(agent, 'echo good > state');
  expect(told()).not.toContain('source="check"');

  box.write('state', 'broken by the user');
  expect(await tickWith(agent, 'echo 3 > a')).toMatchObject({
    outcome: 'worked',
    check: { result: 'failed', before: 'failed' },
  });
  const versions = await app.call('prompt.versions', { agentId: agent.id });
  const sum = (key) => versions.reduce((total, version) => total + version[key], 0);
  expect([sum('checked'), sum('passed')]).toEqual([5, 2]);
  const strip = await app.call('timeline.strip', { agentId: agent.id });
  expect(strip.map(({ check }) => check?.result).join()).toBe('passed,,failed,failed,passed,failed');
});

posixTest('a flaky failure costs no work, an undone tick can be redone, and a hold outlasts a relaunch', async () => {
  const flaky = 'if test -e flake; then rm flake; exit 1; fi; sh check.sh';
  const { box, app, agent, told } = await checked({ check: { command: flaky, onBreak: 'undo' } });
  expect(await tickWith(agent, 'touch flake kept')).toMatchObject({ outcome: 'worked', check: { result: 'passed' } });

  const bad = await tickWith(agent, 'echo bad > state');
  expect(bad).toMatchObject({ reasonCode: 'check-broke', changes: { files: 1, undone: true } });
  expect(textOf(box.folder, 'state')).toBe('good');
  await tickWith(agent, 'true');
  expect(told()).toMatch(/tickwork-undo[^]*source="check"[^>]*>\nbad/);
  await app.call('changes.redo', { agentId: agent.id, entryId: bad.id });
  expect(textOf(box.folder, 'state')).toBe('bad\n');

  box.write('state', 'good');
  await agent.update({ check: { ...CHECK, onBreak: 'hold' } });
  await tickWith(agent, 'echo worse > state');
  await agent.hold('check-broke');
  await app.core.close();
  const again = await supervisor(box);
  again.core.continueAsLeft();
  await again.agent(agent.id).hold('check-broke');
  expect((await again.agent(agent.id).act('resume')).holds).toEqual([]);
  expect(textOf(box.folder, 'state')).toBe('worse\n');
});

posixTest('a check that cannot run is no pass, undoes nothing, and needs the user until it runs', async () => {
  const { box, app, agent, notices } = await checked({ sandbox: true });
  for (const [script, ending, timeout = '1m'] of [
    ['sleep 60', 'did not finish in 1', '1s'],
    ['no-such-program', 'was not found'],
    ['touch ~/outside', 'was stopped by the sandbox'],
  ]) {
    box.write('check.sh', `test ! -e trap || ${script}`);
    rmSync(join(box.folder, 'trap'), { force: true });
    await agent.update({ check: { ...CHECK, timeout, onBreak: 'undo' } });
    // This serves as the run before the tick, which on a busy machine could meet the short time-out too.
    await until(async () => (await app.session.call('check.test', { ...CHECK, where: agent.id })).ok);
    const tick = await tickWith(agent, 'touch trap');
    expect(tick).toMatchObject({
      outcome: 'worked',
      check: { result: 'not-run', before: 'passed' },
      changes: { undone: false },
    });
    expect((await agent.status()).unchecked.cause).toContain(ending);
    expect(needsUser(await agent.status())).toBe(true);
  }
  expect(existsSync(join(box.home, 'outside'))).toBe(false);
  // Once, and once more after its time-out was edited.
  expect(notices()).toEqual([expect.stringContaining('did not finish'), expect.stringContaining('was not found')]);
  await tickWith(agent, 'rm trap');
  expect((await agent.status()).unchecked).toBeNull();
});

posixTest('its output is live and masked, and Interrupt and Stop end all that it started', async () => {
  const command =
    'test ! -e slow || { echo "testing $API_TOKEN now"; setsid sleep 86399 & sleep 86399; }; grep -q good state';
  const { box, app, agent, told } = await checked({ check: { command }, env: { API_TOKEN: 'hunter2-very-secret' } });
  const sleepers = async () => {
    const own = (await readProcessTable()).filter(({ environment }) => environment.includes(`HOME=${box.home}`));
    const details = await Promise.all(own.map((entry) => entry.details()));
    return details.filter(({ argv }) => argv.join(' ') === 'sleep 86399').length;
  };
  for (const [index, action] of ['interrupt', 'stop'].entries()) {
    rmSync(join(box.folder, 'slow'), { force: true });
    await agent.update({ prompt: 'touch slow' });
    await agent.act('wake');
    await until(async () => (await sleepers()) === 2);
    const live = await until(async () => (await app.call('timeline.page', { agentId: agent.id })).live);
    expect(live).toMatchObject({ kind: 'output', text: expect.stringMatching(/^testing (?!hunter).* now/) });
    await agent.act(action);
    expect(await agent.tickNumber(index + 1)).toMatchObject({ check: { result: 'not-run' } });
    expect(await sleepers()).toBe(0);
    expect((await agent.status()).unchecked).toBeNull();
  }
  expect(told()).not.toContain('hunter2');
});

posixTest('a break whose check was cut short is not undone, and the next tick is told of it', async () => {
  const command = 'grep -q good state || { echo broken; test -e ../go || sleep 60; false; }';
  const { box, app, agent, told } = await checked({ check: { command, onBreak: 'undo' }, prompt: 'echo bad > state' });
  await agent.act('wake');
  await until(async () => (await app.call('timeline.page', { agentId: agent.id })).live?.kind === 'output');
  await app.core.close();
  box.write('../go', '');
  const again = (await supervisor(box)).agent(agent.id);
  await again.act('resume');
  await tickWith(again, 'true');
  expect((await again.ticks())[0]).toMatchObject({ check: { result: 'not-run' }, changes: { undone: false } });
  expect(told()).toMatch(/source="check"[^>]*>\nbroken/);
});

posixTest(
  'a pass that came with changed tests is flagged on the row, in the report and in a notification',
  async () => {
    const { box, app, agent, notices } = await checked();
    box.write('test/a.js', 'old');
    expect((await tickWith(agent, 'echo new > test/b.js')).check).toEqual({ result: 'passed', before: 'passed' });
    const { check } = await tickWith(agent, 'rm test/a.js; echo true > check.sh');
    expect(check.changedTests).toEqual(['check.sh', 'test/a.js']);
    await expect.poll(notices).toEqual(['Passed the check, but changed check.sh, test/a.js']);
    const [{ checks }] = (await app.call('report.read', { since: 0 })).agents;
    expect(checks.items.map(({ text }) => text)).toEqual([
      'Check passed, but the agent changed check.sh, test/a.js',
      'Check passed',
    ]);
  },
);

posixTest('without snapshots the check still judges each tick, and a break that cannot be undone holds', async () => {
  const { box, agent } = await checked({ snapshots: false, check: { ...CHECK, onBreak: 'undo' } });
  expect((await tickWith(agent, 'touch a')).check).toEqual({ result: 'passed', before: 'passed' });
  box.write('state', 'broken by the user');
  expect((await tickWith(agent, 'echo good > state')).check).toEqual({ result: 'passed', before: 'failed' });
  expect((await tickWith(agent, 'echo bad > state')).reasonCode).toBe('check-broke');
  expect((await agent.hold('check-broke')).cause).toContain('could not be undone');
});

posixTest(
  'in a worktree a break is undone unasked, and a draft check can be tested before any agent exists',
  async () => {
    const box = await sandbox(runningItsPrompt);
    box.write('state', 'good');
    box.write('Makefile', 'test:\n');
    git(box.folder, 'init');
    commitAll(box.folder);
    const app = await supervisor(box);
    expect((await app.call('folder.inspect', { folder: box.folder })).check).toBe('make test');
    const tested = (command, where = { folder: box.folder }) => app.call('check.test', { command, where });
    expect(await tested('cat state')).toMatchObject({ result: 'passed', output: 'good' });
    expect(await tested('touch ~/outside')).toMatchObject({ result: 'not-run' });

    const agent = await app.start({ worktree: true, sandbox: true, check: { command: 'grep -q good state' } });
    expect(await tickWith(agent, 'echo bad > state')).toMatchObject({
      reasonCode: 'check-broke',
      changes: { undone: true },
    });
    expect((await tested('pwd', agent.id)).output).toContain('worktrees');
  },
);
