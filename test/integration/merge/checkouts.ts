import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { mergeWork } from '../../../electron/core/merge/merge-work.ts';
import { attempt } from '../../../electron/core/merge/refusal.ts';
import { openSides } from '../../../electron/core/merge/sides.ts';
import { commitAll, git, GIT_ENV } from '../../support/git.ts';
import { testSpawner } from '../../support/spawner.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

export function checkoutAt(path: string) {
  const write = (files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), text);
    }
  };
  return {
    path,
    write,
    git: (...args: string[]) => git(path, ...args),
    read: (name: string) => readFileSync(join(path, name), 'utf8'),
    commit(files: Record<string, string>) {
      write(files);
      commitAll(path);
    },
    /** All that a refused merge must leave alone. */
    state() {
      const gitFolder = git(path, 'rev-parse', '--absolute-git-dir');
      const files = readdirSync(path, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .filter((file) => !/[/\\]\.git[/\\]/.test(file));
      const own = ['index', 'HEAD', 'MERGE_HEAD'].map((name) => join(gitFolder, name)).filter(existsSync);
      const contents = [...files, ...own].map((file) => [file, readFileSync(file, 'latin1')]);
      return { refs: git(path, 'for-each-ref'), ...Object.fromEntries(contents) };
    },
  };
}

/** A repository on `main` and a worktree of it, with no agent. */
export function checkouts(files: Record<string, string>, env: Record<string, string> = GIT_ENV) {
  const { root, folder } = temporaryFolder(files);
  const worktree = { path: join(root, 'worktree'), branch: 'tickwork/a' };
  git(folder, 'init', '--initial-branch=main');
  commitAll(folder);
  git(folder, 'worktree', 'add', '-b', worktree.branch, worktree.path);
  const around = { spawner: testSpawner(), env: { ...env } };
  const [user, agent] = [checkoutAt(folder), checkoutAt(worktree.path)];
  const withSides = (use) => attempt(async () => use(await openSides(folder, worktree, around)));
  const merge = async (order = {}) => {
    const whole = { agentName: 'a', squash: false, isResuming: false, setWriting: () => undefined, ...order };
    const result = await withSides((sides) => mergeWork(sides, whole));
    return result.ok ? result.value : result.problem;
  };
  return { root, user, agent, around, withSides, merge, state: () => [user.state(), agent.state()] };
}
