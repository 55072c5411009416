import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { REAPER_SCRIPT } from '../../../electron/core/app/supervise-data-folder.ts';
import { createSpawner } from '../../../electron/core/process/spawner.ts';
import { placeAt } from '../../../electron/core/workplace/place.ts';
import {
  makeWorktree,
  planWorktree,
  removeWorktree,
  setUpWorktree,
} from '../../../electron/core/workplace/worktree.ts';
import { commitAll, git, GIT_ENV } from '../../support/git.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

const around = { spawner: createSpawner({ reaperScript: REAPER_SCRIPT }), env: GIT_ENV };
afterAll(() => around.spawner.close());

async function newWorktree() {
  const { root, folder } = temporaryFolder({ 'web app/a.txt': 'a' });
  git(folder, 'init');
  commitAll(folder);
  git(folder, 'branch', 'tickwork/Fix-it');
  const wish = { origin: join(folder, 'web app'), name: 'Fix: it!', parentFolder: join(root, 'worktrees') };
  const { value: worktree } = await planWorktree(wish, around);
  expect(await makeWorktree(worktree, around)).toMatchObject({ ok: true });
  return { folder, worktree };
}

test('a worktree takes a free branch, mirrors a subfolder, and comes back with its commits once deleted', async () => {
  const { worktree } = await newWorktree();
  expect(git(worktree.cwd, 'branch', '--show-current')).toBe('tickwork/fix-it-2');
  writeFileSync(join(worktree.cwd, 'b.txt'), 'b');
  commitAll(worktree.cwd);
  rmSync(worktree.path, { recursive: true });
  expect(await removeWorktree(worktree, around)).toMatch(/not merged/);
  await makeWorktree(worktree, around);
  expect(git(worktree.cwd, 'ls-files')).toBe('a.txt\nb.txt');
});

test('removal keeps untracked files, unmerged commits and detached ones, and takes what is merged', async () => {
  const { folder, worktree } = await newWorktree();
  git(folder, 'config', 'status.showUntrackedFiles', 'no');
  writeFileSync(join(worktree.cwd, 'b.txt'), 'b');
  expect(await removeWorktree(worktree, around)).toMatch(/not committed/);
  commitAll(worktree.cwd);
  expect(await removeWorktree(worktree, around)).toMatch(/not merged/);
  git(folder, 'merge', worktree.branch);
  git(worktree.cwd, 'switch', '--detach');
  commitAll(worktree.cwd);
  expect(await removeWorktree(worktree, around)).toMatch(/not merged/);

  git(folder, 'merge', git(worktree.cwd, 'rev-parse', 'HEAD'));
  expect(await removeWorktree(worktree, around)).toBeNull();
  expect(existsSync(worktree.path)).toBe(false);
  expect(git(folder, 'branch', '--list', 'tickwork/*')).toBe('tickwork/Fix-it');
});

test('removal keeps a file that git ignores, unless the set-up made it', async () => {
  const { folder, worktree } = await newWorktree();
  writeFileSync(join(folder, '.git/info/exclude'), '*.log\nvendor\nnode_modules\n');
  const report = join(worktree.cwd, 'findings.log');
  writeFileSync(report, 'A night of work');
  const { value: setUpLeft } = await setUpWorktree(
    worktree,
    'mkdir vendor && echo x > vendor/library',
    placeAt(worktree.cwd, around.env, around.spawner),
    around,
  );
  mkdirSync(join(worktree.cwd, 'node_modules'));
  expect(await removeWorktree({ ...worktree, setUpLeft }, around)).toMatch(/ignores, such as web app\/findings\.log/);
  rmSync(report);
  expect(await removeWorktree({ ...worktree, setUpLeft }, around)).toBeNull();
});

test('no git, no repository or no commit is refused with the remedy', async () => {
  const { root, folder } = temporaryFolder();
  const plan = (env = GIT_ENV) => planWorktree({ origin: folder, name: 'a', parentFolder: root }, { ...around, env });
  expect((await plan({ ...GIT_ENV, PATH: folder })).problem.remedy).toContain('Install git');
  expect((await plan()).problem.cause).toMatch(/not a git repository.*\.$/);
  git(folder, 'init');
  expect((await plan()).problem.remedy).toContain('first commit');
});
