import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { runningItsPrompt, textOf, tickWith } from '../../support/shell-agent.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';
import { checkoutAt } from '../merge/checkouts.ts';

const waitingIn = (folder) => `touch '${folder}/began'; while test -e '${folder}/wait'; do sleep 0.05; done`;

for (const snapshots of [true, false]) {
  posixTest(
    `a file dropped during a check wakes the agent, and its report does not (snapshots ${snapshots})`,
    async () => {
      const box = await sandbox(runningItsPrompt);
      const outside = join(box.folder, '..');
      const app = await supervisor(box);
      const command = `echo same > report.txt; ${waitingIn(outside)}`;
      const agent = await app.start({
        snapshots,
        prompt: 'true',
        check: { command },
        triggers: [{ watch: ['*.txt'] }],
      });
      const events = () => box.model.requests.flatMap(({ text }) => text.match(/^\w+\.txt$/gm) ?? []);

      // The first comes in the check's first run ever, and the last is the same file once more.
      for (const [index, name] of ['first.txt', 'second.txt', 'second.txt'].entries()) {
        rmSync(join(outside, 'began'), { force: true });
        box.write('../wait', '');
        box.write('edited', String(index));
        await agent.act('wake');
        await until(() => existsSync(join(outside, 'began')));
        const sent = box.model.requests.length;
        box.write(name, `job ${index}`);
        rmSync(join(outside, 'wait'));
        await until(() => box.model.requests.slice(sent).some(({ text }) => text.includes(name)));
        await agent.reaches('waiting');
      }
      await tickWith(agent, 'touch made');
      await agent.update({ prompt: 'true' });
      box.write('last.txt', '');
      await until(() => events().includes('last.txt'));
      expect(new Set(events())).toEqual(new Set(['first.txt', 'second.txt', 'last.txt']));
    },
  );
}

posixTest('a merge waits for a command that runs between turns, and such a command for a merge', async () => {
  const box = await sandbox(() => 'Done.');
  const outside = join(box.folder, '..');
  const user = checkoutAt(box.folder);
  user.git('init', '--initial-branch=main');
  user.commit({ a: '' });
  const app = await supervisor(box);
  const agent = await app.start({ worktree: true });
  const agentId = agent.id;
  await agent.child();

  box.write('../wait', '');
  await agent.update({ until: { command: `echo half > a; ${waitingIn(outside)}; echo whole > a; false` } });
  await until(() => existsSync(join(outside, 'began')));
  const merged = app.call('merge.run', { agentId });
  expect(await app.call('merge.status', { agentId })).toMatchObject({ task: 'merge' });
  // It is due at once, and sees the merged file only if it waits.
  await agent.update({ until: { command: `cat '${box.folder}/a' > '${outside}/seen'` } });
  const tested = await app.session.call('check.test', { command: 'true', where: agentId });
  expect(tested).toMatchObject({ problem: { code: 'busy' } });
  rmSync(join(outside, 'wait'));
  expect(await merged).toMatchObject({ isDone: true });
  await agent.reaches('done');
  expect([user.read('a'), textOf(outside, 'seen')]).toEqual(['whole\n', 'whole\n']);
});

posixTest('reports with ever new names wake nobody, and numbered jobs that come in every run do', async () => {
  const box = await sandbox(runningItsPrompt);
  const app = await supervisor(box);
  const command = 'n=$(date +%s)$$$(ls | wc -l); touch report-$n.txt; test ! -e feed || touch job-$n.txt';
  const agent = await app.start({ prompt: 'true', check: { command }, triggers: [{ watch: ['*.txt'] }] });
  const events = () => box.model.requests.flatMap(({ text }) => text.match(/^[a-z]+(?=[-\d]*\.txt$)/gm) ?? []);
  await tickWith(agent, 'touch made');
  await tickWith(agent, 'touch feed');
  await until(() => events().includes('job'));
  expect(new Set(events())).toEqual(new Set(['job']));
});

posixTest('a failing test that a person adds during the run before a tick is not blamed on the tick', async () => {
  const box = await sandbox(runningItsPrompt);
  const outside = join(box.folder, '..');
  const command = `test ! -e new.test.js; result=$?; ${waitingIn(outside)}; exit $result`;
  const agent = await (await supervisor(box)).start({ check: { command } });
  box.write('../wait', '');
  const tick = tickWith(agent, 'touch work');
  await until(() => existsSync(join(outside, 'began')));
  box.write('new.test.js', '');
  rmSync(join(outside, 'wait'));
  expect(await tick).toMatchObject({ outcome: 'worked', check: { result: 'failed', before: 'failed' } });
});

posixTest('a tick is kept and not blamed where the check fails without its changes too', async () => {
  const box = await sandbox(runningItsPrompt);
  const agent = await (await supervisor(box)).start({ check: { command: 'test ! -e ../outage', onBreak: 'undo' } });
  await tickWith(agent, 'touch first');
  box.write('../outage', '');
  expect(await tickWith(agent, 'echo good > work')).toMatchObject({
    outcome: 'worked',
    check: { result: 'failed', before: 'not-run' },
    changes: { files: 1, undone: false },
  });
  expect(textOf(box.folder, 'work')).toBe('good\n');
  expect((await agent.hold('check-broke')).cause).toContain('with or without the changes of tick 2');

  rmSync(join(box.folder, '../outage'));
  await agent.act('resume');
  expect((await tickWith(agent, 'touch more')).check).toEqual({ result: 'passed', before: 'passed' });
  expect(box.model.requests.at(-1).text).not.toMatch(/tickwork-undo|source="check"/);
});
