import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine } from '../../support/command-line.ts';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';
import { checkoutAt } from './checkouts.ts';

async function agentInWorktree(files) {
  const box = await sandbox(() => 'Done.');
  const user = checkoutAt(box.folder);
  user.git('init', '--initial-branch=main');
  user.commit(files);
  const app = await supervisor(box);
  const agent = await app.start({ worktree: true });
  await agent.child();
  const { worktree } = await app.call('triggers.status', { agentId: agent.id });
  return { box, app, agent, user, worktree: checkoutAt(worktree.path) };
}

const running = (command) => calling([bash(command)]);

test('a merge waits for the running turn and goes before the next, and the agent resolves a conflict', async () => {
  const { box, app, agent, user, worktree } = await agentInWorktree({ a: '' });
  const agentId = agent.id;
  const go = join(box.folder, '.git', 'go');
  box.model.script = running(`echo tick >> a; until [ -e '${go}' ]; do sleep 0.1; done; echo end >> a`);
  await agent.act('wake');
  await until(() => worktree.read('a') !== '');
  const merged = app.call('merge.run', { agentId, squash: true });
  await agent.act('wake');
  expect(await app.call('merge.status', { agentId })).toMatchObject({ task: 'squash', uncommitted: 1, ahead: 0 });
  writeFileSync(go, '');
  expect(await merged).toMatchObject({ isDone: true });
  await agent.tickNumber(2);
  expect([user.read('a'), worktree.read('a')]).toEqual(['tick\nend\n', 'tick\nend\ntick\nend\n']);

  user.commit({ a: 'user\n' });
  expect(await app.call('merge.status', { agentId })).toMatchObject({ task: null, behind: 1, conflicts: ['a'] });
  box.model.script = running('grep -c "<<<<<<<" a > markers; echo both > a');
  expect(await app.call('merge.askToResolve', { agentId })).toEqual({ files: ['a'] });
  await until(() => existsSync(join(worktree.path, 'markers')));
  expect(await app.call('merge.run', { agentId })).toMatchObject({ isDone: true });
  expect(box.model.requests.at(-1).prompt).toContain('- "a"');
  expect([user.read('a'), user.read('markers')]).toEqual(['both\n', '1\n']);
  expect(await agent.notes()).toContainEqual(
    expect.stringMatching(/^Merged tickwork\/agent into main as \w{7}: 2 files/),
  );
  expect(await app.call('agents.remove', { agentId })).toEqual({ kept: null });
});

posixTest('the command names conflicts, and finishes a merge that was killed among the files', async () => {
  const { box, app, agent, user, worktree } = await agentInWorktree({
    a: '',
    b: '',
    c: '',
    '.gitattributes': 'b filter=kill',
  });
  await app.core.close();
  const tickwork = commandLine(box);
  worktree.write({ a: 'agent', b: 'agent', c: 'agent' });
  user.commit({ c: 'user' });
  const refused = await tickwork.run('merge', 'agent', '--json');
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/\n {2}c\n.*merge agent --resolve/) });
  expect(JSON.parse(refused.stdout)).toMatchObject({ isDone: false, conflicts: ['c'] });

  user.commit({ c: '' });
  // A filter's parent is the git that is writing the file.
  box.write(join(box.home, '.gitconfig'), '[filter "kill"]\nsmudge = kill $PPID\n');
  expect(await tickwork.run('merge', 'agent', '--squash')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('only some of its files'),
  });
  expect(user.git('status', '--short')).toBe('M a\n D b');
  const reader = await supervisor(box, { supervise: false });
  expect(await reader.call('merge.status', { agentId: agent.id })).toMatchObject({ isCutOff: true, overlaps: [] });
  await reader.core.close();
  box.write(join(box.home, '.gitconfig'), '');
  expect(await tickwork.ok('merge', 'agent', '--squash')).toMatch(
    /^Merged tickwork\/agent into main as \w{7}: 3 files/,
  );
  expect([user.git('status', '--short'), ...['a', 'b', 'c'].map(user.read)]).toEqual(['', 'agent', 'agent', 'agent']);

  user.commit({ d: 'user' });
  expect(await tickwork.ok('merge', 'agent', '--update')).toContain('Updated tickwork/agent from main: 1 file');
  expect(worktree.read('d')).toBe('user');
});

test("an update is no turn's work, even while a background command runs", async () => {
  const { box, app, agent, user } = await agentInWorktree({ a: '' });
  const agentId = agent.id;
  const go = join(box.folder, '.git', 'go');
  box.model.script = calling([
    bash(`until [ -e '${go}' ]; do sleep 0.1; done; echo own > own`, { run_in_background: true }),
  ]);
  await agent.tick();
  box.model.script = () => 'It has ended.';
  user.commit({ users: 'user' });
  expect(await app.call('merge.update', { agentId })).toMatchObject({ files: [{ path: 'users' }] });
  writeFileSync(go, '');
  await until(async () => (await agent.status()).unreviewedTurns > 0);
  await agent.tick();
  const { files, commits } = await app.call('changes.list', { agentId, scope: { kind: 'unreviewed' } });
  expect([files.map(({ path }) => path), commits]).toEqual([['own'], []]);
});

posixTest('Ctrl-C withdraws a merge or an undo that waits for a turn', async () => {
  const box = await sandbox(running('echo first > a'));
  const user = checkoutAt(box.folder);
  user.git('init', '--initial-branch=main');
  user.commit({ a: '' });
  const tickwork = commandLine(box);
  const file = { name: 'agent', folder: box.folder, prompt: 'Tick.', worktree: true, tools: { default: 'allow' } };
  const run = tickwork.start('run', box.write('../agent.json', { ...file, sandbox: false, triggers: [] }));
  const [, worktree] = await run.printed(/the worktree (.*), on/);
  await tickwork.ok('wake', 'agent');
  await run.printed(/Tick 1 worked/);
  box.model.script = running(`until [ -e '${box.root}/go' ]; do sleep 0.1; done`);
  await tickwork.ok('wake', 'agent');
  await run.printed(/Tick 2 began/);

  const waiting = ['merge', 'undo'].map((command) => tickwork.start(command, 'agent'));
  for (const command of waiting) await command.printed(/Waiting/);
  // By the time that another command has started and ended, their calls have arrived.
  await tickwork.ok('wake', 'agent');
  for (const command of waiting) await command.end('SIGINT');
  box.write('../go', '');
  await run.printed(/Tick 3 worked/);

  expect([user.read('a'), checkoutAt(worktree).read('a')]).toEqual(['', 'first\n']);
});
