import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { dataFolderPath } from '../../../electron/core/app/data-folder.ts';
import { REAPER_SCRIPT } from '../../../electron/core/app/supervise-data-folder.ts';
import { createSpawner } from '../../../electron/core/process/spawner.ts';
import { placeAt } from '../../../electron/core/workplace/place.ts';
import {
  makeWorktree,
  planWorktree,
  removeWorktree,
  setUpWorktree,
  worktreesFolder,
} from '../../../electron/core/workplace/worktree.ts';
import { commitAll, git, GIT_ENV } from '../../support/git.ts';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';
import { until } from '../../support/until.ts';

const around = { spawner: createSpawner({ reaperScript: REAPER_SCRIPT }), env: GIT_ENV };
afterAll(() => around.spawner.close());

const read = (...parts) => readFileSync(join(...parts), 'utf8');
const submodule = (folder, ...args) => git(folder, '-c', 'protocol.file.allow=always', 'submodule', ...args);

function repository(files) {
  const made = temporaryFolder(files);
  git(made.folder, 'init');
  commitAll(made.folder);
  return made;
}

function addSubmodule(folder, url, name) {
  submodule(folder, 'add', url, name);
  submodule(folder, 'update', '--init', '--recursive');
  commitAll(folder);
}

async function worktreeOf(origin, surroundings = around) {
  const { value: worktree } = await planWorktree({ origin, name: 'a', parentFolder: temporaryFolder().root }, around);
  expect(await makeWorktree(worktree, surroundings)).toMatchObject({ ok: true });
  return worktree;
}

test('a worktree has the submodules that the user has, at any depth, and goes when they hold no work', async () => {
  const [inner, library] = [repository({ deep: 'deep' }), repository({ code: 'pushed', '.gitignore': '*.log' })];
  addSubmodule(library.folder, inner.folder, 'inner');
  const { folder, write } = repository({ 'app/a': 'a' });
  addSubmodule(folder, library.folder, 'libs/one');
  addSubmodule(folder, inner.folder, 'unused');
  submodule(folder, 'deinit', 'unused');
  write('libs/one/code', 'never pushed');
  commitAll(join(folder, 'libs/one'));
  commitAll(folder);

  const worktree = await worktreeOf(join(folder, 'app'));
  const one = join(worktree.path, 'libs/one');
  expect([read(one, 'code'), read(one, 'inner/deep')]).toEqual(['never pushed', 'deep']);
  expect(git(one, 'remote', 'get-url', 'origin')).toBe(library.folder);
  expect(git(worktree.path, 'status', '--porcelain')).toBe('');

  writeFileSync(join(one, 'code'), 'Work');
  await makeWorktree(worktree, around);
  expect(read(one, 'code')).toBe('Work');
  git(one, 'restore', 'code');

  const { value: setUpLeft } = await setUpWorktree(
    worktree,
    'echo x > ../libs/one/built.log',
    placeAt(worktree.cwd, around.env, around.spawner),
    around,
  );
  const remove = () => removeWorktree({ ...worktree, setUpLeft }, around);
  for (const [file, why] of [
    ['libs/one/inner/new', /not committed/],
    ['libs/one/findings.log', /ignores, such as libs\/one\/findings\.log/],
    ['unused/new', /not committed/],
  ]) {
    writeFileSync(join(worktree.path, file), 'Work');
    expect(await remove()).toMatch(why);
    rmSync(join(worktree.path, file));
  }
  git(one, 'switch', '--create', 'idea');
  commitAll(one);
  git(one, 'switch', '--detach', 'HEAD~');
  expect(await remove()).toMatch(/submodule .* has commits/);
  git(join(folder, 'libs/one'), 'fetch', one, 'idea:idea');

  submodule(worktree.path, 'update', '--init', 'unused');
  submodule(worktree.path, 'deinit', 'unused');
  expect(await remove()).toMatch(/former submodule/);
  submodule(worktree.path, 'update', '--init', 'unused');
  expect(await remove()).toBeNull();
  expect(existsSync(worktree.path)).toBe(false);
  expect(read(folder, 'libs/one/code')).toBe('never pushed');
});

posixTest("no program that the repository names is run, and the user's own filter is", async () => {
  const attributes = 'a filter=local\nb filter=included\nc filter=users\nd filter=long\n';
  const files = { '.gitattributes': attributes, a: 'a', b: 'b', c: 'c', d: 'd' };
  const { root, folder, write } = repository(files);
  addSubmodule(folder, repository(files).folder, 'lib');
  const traces = join(root, 'traces');
  mkdirSync(traces);
  const program = (name) => `touch '${traces}/${name}'; false`;
  for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change']) {
    write(`.git/hooks/${hook}`, `#!/bin/sh\n${program(hook)}`);
    chmodSync(join(folder, '.git/hooks', hook), 0o755);
  }
  for (const key of [
    'core.fsmonitor',
    'filter.local.smudge',
    'filter.local.clean',
    'filter.users.smudge',
    'filter.long.process',
  ]) {
    git(folder, 'config', key, program(key));
  }
  git(folder, 'config', 'filter.local.required', 'true');
  git(folder, 'config', 'submodule.recurse', 'true');
  git(folder, 'config', 'submodule.lib.update', `!${program('update')}`);
  git(folder, 'config', 'includeIf.onbranch:tickwork/*.path', join(root, 'included'));
  for (const way of ['smudge', 'clean']) git(root, 'config', '--file=included', `filter.included.${way}`, program(way));
  git(root, 'config', '--file=global', 'filter.users.smudge', 'tr c C');
  git(root, 'config', '--file=global', 'filter.users.clean', 'tr C c');
  const asUser = { ...around, env: { ...GIT_ENV, GIT_CONFIG_GLOBAL: join(root, 'global') } };

  const worktree = await worktreeOf(folder, asUser);
  expect(['a', 'b', 'c', 'd', 'lib/c'].map((name) => read(worktree.path, name)).join('')).toBe('abCdC');
  git(join(worktree.path, 'lib'), 'config', 'filter.included.clean', program('submodule'));
  git(join(worktree.path, 'lib'), 'config', 'filter.own.clean', program('submodule'));
  writeFileSync(join(worktree.path, 'lib/.git/info/attributes'), 'a filter=own');
  // Git reads a file again, through its filter, when its time has changed.
  for (const name of ['a', 'b', 'c', 'd', 'lib/a']) utimesSync(join(worktree.path, name), 1, 1);
  expect(await removeWorktree(worktree, asUser)).toBeNull();
  expect(readdirSync(traces)).toEqual([]);

  git(folder, 'config', 'filter.a=b.smudge', program('odd name'));
  expect((await makeWorktree(worktree, asUser)).problem.cause).toContain('filter.a=b.smudge cannot be turned off');
});

posixTest("a partial clone's remote cannot name a program either", async () => {
  const upstream = repository({ a: 'a' });
  git(upstream.folder, 'config', 'uploadpack.allowFilter', 'true');
  const { root, folder } = temporaryFolder();
  git(root, 'clone', '--no-checkout', '--filter=blob:none', `file://${upstream.folder}`, folder);
  git(folder, 'config', 'remote.origin.uploadpack', `touch '${root}/ran'; git-upload-pack`);
  const { value: worktree } = await planWorktree({ origin: folder, name: 'a', parentFolder: root }, around);
  expect((await makeWorktree(worktree, around)).problem.cause).toContain("transport 'file' not allowed");
  expect(existsSync(join(root, 'ran'))).toBe(false);
});

posixTest('worktrees leave the data folder only where that rids their path of a space', () => {
  const { root: home } = temporaryFolder();
  expect(worktreesFolder(dataFolderPath({}, 'darwin'), home)).toBe(join(home, '.tickwork/worktrees'));
  expect(worktreesFolder('/data', home)).toBe('/data/worktrees');
  mkdirSync(join(home, 'A B'));
  expect(worktreesFolder('/my data', join(home, 'A B'))).toBe('/my data/worktrees');
});

posixTest('a half made worktree is finished, off a path with a space, and then stays where it is', async () => {
  const made = await sandbox();
  const box = { ...made, dataFolder: join(made.root, 'Application Support') };
  const library = repository({ code: 'old' });
  git(box.folder, 'init');
  addSubmodule(box.folder, library.folder, 'lib');
  library.write('code', 'new');
  commitAll(library.folder);
  git(box.folder, 'update-index', '--cacheinfo', `160000,${git(library.folder, 'rev-parse', 'HEAD')},lib`);
  git(box.folder, 'commit', '--message', 'Pin a commit that was never fetched');

  const first = await supervisor(box);
  const agent = await first.start({ worktree: true });
  expect((await agent.hold('worktree')).remedy).toContain('git submodule update');
  submodule(box.folder, 'update');
  await agent.act('resume');
  await until(async () => (await agent.status()).holds.length === 0);
  expect((await agent.tick()).outcome).toBe('idle');
  const path = join(box.home, '.tickwork/worktrees/1/agent');
  expect(read(path, 'lib/code')).toBe('new');
  expect(statSync(join(box.home, '.tickwork')).mode & 0o077).toBe(0);
  writeFileSync(join(path, 'lib/code'), 'A night of work');
  await first.core.close();

  const otherHome = temporaryFolder().root;
  const second = await supervisor({ ...box, env: { ...box.env, HOME: otherHome } });
  await second.agent(agent.id).act('resume');
  expect((await second.agent(agent.id).tick()).outcome).toBe('idle');
  expect((await second.call('triggers.status', { agentId: agent.id })).worktree.path).toBe(path);
  expect(read(path, 'lib/code')).toBe('A night of work');
});
