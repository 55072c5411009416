import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listNewCommits, readHead } from '../../../electron/core/changes/commits.ts';
import { commitAll, git, GIT_ENV } from '../../support/git.ts';
import { testSpawner } from '../../support/spawner.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

test('the head is what git says: on a branch, packed, detached, in a worktree, and through a linked branch', async () => {
  const { folder } = temporaryFolder();
  const worktree = join(temporaryFolder().folder, 'tree');
  const around = { spawner: testSpawner(), env: GIT_ENV };
  const commitIn = async (where) => {
    const since = { head: await readHead(where, around), at: 0 };
    expect(await listNewCommits(where, since, around)).toEqual([]);
    writeFileSync(join(where, 'file'), crypto.randomUUID());
    commitAll(where);
    const hash = git(where, 'rev-parse', 'HEAD');
    expect(await readHead(where, around)).toBe(hash);
    git(where, 'pack-refs', '--all');
    expect(await readHead(where, around)).toBe(hash);
    expect(await listNewCommits(where, since, around)).toMatchObject([{ hash }]);
  };

  git(folder, 'init', '--initial-branch=work/now');
  expect(await readHead(folder, around)).toBeNull();
  await commitIn(folder);
  git(folder, 'worktree', 'add', '-b', 'other', worktree);
  await commitIn(worktree);
  git(folder, 'symbolic-ref', 'refs/heads/alias', 'refs/heads/work/now');
  git(folder, 'symbolic-ref', 'HEAD', 'refs/heads/alias');
  await commitIn(folder);
  git(folder, 'checkout', '--detach');
  await commitIn(folder);
});
