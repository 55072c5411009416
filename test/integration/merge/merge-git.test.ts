import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepareResolution } from '../../../electron/core/merge/resolution.ts';
import { updateWorktree } from '../../../electron/core/merge/update-worktree.ts';
import { GIT_ENV } from '../../support/git.ts';
import { posixTest } from '../../support/posix-test.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';
import { checkoutAt, checkouts } from './checkouts.ts';

test("a merge brings committed and uncommitted work, and leaves the user's other edits as they are", async () => {
  const { user, agent, merge } = checkouts({ a: 'a', gone: '', staged: '', edited: '', turns: '', 'back/x': '' });
  agent.commit({ a: 'committed' });
  for (const name of ['gone', 'turns', 'back']) rmSync(join(agent.path, name), { recursive: true });
  agent.write({ 'turns/--new [é]': 'new', back: 'file', '.orchestrator/did-work': '' });
  // As the sandbox leaves one.
  writeFileSync(join(agent.path, '.bashrc'), '', { mode: 0o444 });
  user.commit({ theirs: 'later' });
  user.write({ edited: 'stashed' });
  user.git('stash');
  user.write({ staged: 'staged', edited: 'edited', loose: 'loose' });
  user.git('add', 'staged');
  const mine = () => [user.git('status', '--short'), user.git('diff', 'HEAD'), user.git('stash', 'list')];
  const before = mine();

  const report = await merge();
  expect(report).toMatchObject({ isDone: true, commit: user.git('rev-parse', 'HEAD'), warnings: [] });
  expect(report.files.map(({ status, path }) => `${status} ${path}`).sort()).toEqual([
    'added back',
    'added turns/--new [é]',
    'changed a',
    'deleted back/x',
    'deleted gone',
    'deleted turns',
  ]);
  expect(['a', 'turns/--new [é]', 'back'].map(user.read)).toEqual(['committed', 'new', 'file']);
  expect(mine()).toEqual(before);
  expect(user.git('log', '-2', '--format=%s', 'HEAD^2')).toBe('Commit the work of a\nWork');
  expect([agent.read('theirs'), agent.git('status', '--short')]).toEqual(['later', '?? .bashrc\n?? .orchestrator/']);
  expect(await merge()).toMatchObject({ isDone: true, commit: null, files: [] });
});

test('after a squash, the same lines merge again, and the squashed commits never arrive', async () => {
  const { user, agent, merge } = checkouts({ a: 'one' });
  agent.commit({ a: 'two' });
  agent.write({ a: 'three' });
  await merge({ squash: true });
  expect(user.git('log', '--format=%s')).toBe('Bring in the work of a\nWork');
  agent.commit({ a: 'four' });
  expect(await merge()).toMatchObject({ isDone: true });
  expect([user.read('a'), user.git('rev-list', '--count', 'HEAD')]).toEqual(['four', '4']);
});

posixTest('conflicts and all that would be overwritten are named, and nothing changes on either side', async () => {
  const tracked = { both: '', staged: '', edited: '', deleted: '', 'folder/x': '' };
  const { user, agent, merge, state } = checkouts({ ...tracked, '.gitignore': '.env\n*.log\nlink\n' });
  rmSync(join(agent.path, 'folder'), { recursive: true });
  const names = ['both', 'staged', 'edited', 'deleted', 'folder', 'loose', '.env', 'link/x', '.gitignore', 'fine'];
  agent.write(Object.fromEntries(names.map((name) => [name, 'agent'])));
  user.commit({ both: 'user' });
  user.write({ staged: 'user', edited: 'user', loose: 'user', '.env': 'KEY=1', 'folder/run.log': 'user' });
  user.git('add', 'staged');
  user.write({ staged: 'agent' });
  rmSync(join(user.path, 'deleted'));
  symlinkSync(temporaryFolder().folder, join(user.path, 'link'));
  const before = state();
  expect(await merge()).toMatchObject({
    isDone: false,
    conflicts: ['both'],
    overlaps: ['.env', 'deleted', 'edited', 'folder/run.log', 'link', 'loose', 'staged'],
  });
  expect(state()).toEqual(before);
});

test('a checkout that is not ready for a merge is refused, and nothing changes', async () => {
  const { user, agent, merge, state } = checkouts({ a: '', b: '' });
  agent.write({ a: 'agent' });
  const expectRefusal = async (cause) => {
    const before = state();
    expect((await merge()).cause).toMatch(cause);
    expect(state()).toEqual(before);
  };
  user.git('switch', '--detach');
  await expectRefusal('on no branch');
  user.commit({ b: 'side' });
  const side = user.git('rev-parse', 'HEAD');
  user.git('switch', 'main');
  user.commit({ b: 'main' });
  for (const command of ['merge', 'rebase', 'cherry-pick']) {
    expect(() => user.git(command, side)).toThrow();
    await expectRefusal(`in the middle of a ${command}`);
    user.git(command, '--abort');
  }
  agent.git('switch', '-c', 'other');
  await expectRefusal('has left its branch');
  agent.git('switch', '-');
  user.write({ '.git/index.lock': '' });
  await expectRefusal('Another git is at work');
  rmSync(join(user.path, '.git/index.lock'));
  user.git('update-index', '--assume-unchanged', 'a');
  user.write({ a: 'an edit that git status does not show' });
  await expectRefusal("'a' not uptodate");
  agent.git('init', 'nested');
  await expectRefusal('nested/ is a repository of its own');
});

posixTest(
  "a commit needs no identity, is signed if the user signs, and runs none of the repository's programs",
  async () => {
    const { PATH, GIT_CONFIG_GLOBAL, GIT_CONFIG_NOSYSTEM } = GIT_ENV;
    const files = { a: '', c: '', '.gitattributes': '* filter=own\nc merge=own' };
    const { root, user, agent, merge, state } = checkouts(files, { PATH, GIT_CONFIG_GLOBAL, GIT_CONFIG_NOSYSTEM });
    const [ran, key, program] = ['ran', 'key', 'program'].map((name) => join(root, name));
    user.commit({ c: 'user' });
    const script = `#!/bin/sh\necho "$0 $*" >> '${ran}'\n`;
    const hooks = ['post-merge', 'reference-transaction'].map((name) => join(user.path, '.git/hooks', name));
    for (const file of [program, ...hooks]) writeFileSync(file, script, { mode: 0o755 });
    const settings = {
      'user.useConfigOnly': 'true',
      'commit.gpgSign': 'true',
      'gpg.format': 'ssh',
      'user.signingKey': key,
    };
    for (const [name, value] of Object.entries(settings)) user.git('config', name, value);
    for (const name of ['gpg.ssh.program', 'merge.own.driver', 'filter.own.clean']) user.git('config', name, program);

    agent.write({ a: 'agent', c: 'agent' });
    expect(await merge()).toMatchObject({ conflicts: ['c'] });
    agent.write({ c: '' });
    const before = state();
    expect((await merge()).remedy).toContain('signed commits');
    expect(state()).toEqual(before);
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    expect(await merge()).toMatchObject({ isDone: true });
    expect(user.git('cat-file', 'commit', 'HEAD')).toMatch(/^committer Tickwork .*\ngpgsig -----BEGIN SSH/m);
    expect(existsSync(ran)).toBe(false);
  },
);

test("work inside a submodule stops a merge, and one that lags behind does not take back the user's change", async () => {
  const library = checkouts({ code: 'one' }).user;
  const { user, agent, merge } = checkouts({ a: '' });
  const submodule = (side, ...args) => side.git('-c', 'protocol.file.allow=always', 'submodule', ...args);
  submodule(user, 'add', library.path, 'lib');
  user.commit({});
  agent.git('merge', 'main');
  submodule(agent, 'update', '--init');
  const [users, agents] = [user, agent].map(({ path }) => checkoutAt(join(path, 'lib')));
  users.commit({ code: 'two' });
  user.commit({});
  agent.write({ a: 'first' });
  expect((await merge()).warnings).toEqual([expect.stringContaining('git submodule update')]);
  agent.write({ a: 'second' });
  expect((await merge()).files).toEqual([{ path: 'a', status: 'changed' }]);

  agents.write({ code: 'agent' });
  expect(await merge()).toMatchObject({ code: 'submodule' });
  agents.commit({});
  agent.commit({});
  expect(await merge()).toMatchObject({ code: 'submodule' });
  users.git('fetch', agents.path, 'HEAD');
  expect((await merge()).files).toEqual([{ path: 'lib', status: 'changed' }]);
});

test("an update keeps the agent's work and its ignored files, and leaves the user's checkout alone", async () => {
  const { user, agent, withSides, state } = checkouts({ a: '', b: '', '.gitignore': 'cache' });
  const update = async () => (await withSides((sides) => updateWorktree(sides, 'a'))).value;
  user.commit({ b: 'one' });
  expect(await update()).toMatchObject({ commit: user.git('rev-parse', 'HEAD') });
  agent.write({ a: 'agent', cache: 'agent' });
  expect(await update()).toMatchObject({ isDone: true, commit: null });
  user.commit({ b: 'two', cache: 'user', '.gitignore': '' });
  const before = state();
  expect(await update()).toMatchObject({ isDone: false, overlaps: ['cache'] });
  expect(state()).toEqual(before);
  rmSync(join(agent.path, 'cache'));
  expect(await update()).toMatchObject({ isDone: true });
  expect([agent.read('a'), agent.read('b'), agent.git('status', '--short')]).toEqual(['agent', 'two', '']);
  expect({ ...user.state(), refs: '' }).toEqual({ ...before[0], refs: '' });
});

test('a conflict counts as resolved only once the agent has dealt with it', async () => {
  const { user, agent, merge, withSides } = checkouts({ text: '', dropped: 'old' });
  const ask = () => withSides((sides) => prepareResolution(sides, 'a'));
  agent.write({ text: 'agent', dropped: 'agent' });
  expect(await ask()).toMatchObject({ problem: { code: 'no-conflict' } });
  user.write({ text: 'user' });
  expect((await ask()).value).toEqual({ files: ['text'], message: expect.stringContaining('not committed') });
  user.git('rm', 'dropped');
  user.commit({});
  expect((await ask()).value.files).toEqual(['dropped', 'text']);
  agent.git('add', 'text');
  expect(await merge()).toMatchObject({ isDone: false, conflicts: ['dropped', 'text'] });
  agent.write({ text: 'agent' });
  expect((await ask()).value.files).toEqual(['dropped']);
  agent.git('add', 'dropped');
  expect(await merge()).toMatchObject({ isDone: true, warnings: [] });
  expect([user.read('text'), user.read('dropped')]).toEqual(['agent', 'agent']);
  expect(agent.git('status')).not.toContain('merg');
});
