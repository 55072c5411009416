import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { cloneLocally, git, type GitSurroundings } from '../git/git.ts';

/** The top folder of a worktree or of one of its submodules, and the same in the user's checkout. */
export interface Checkout {
  path: string;
  source: string;
}

interface Submodule {
  /** Its path in the repository. */
  name: string;
  commit: string;
}

export function isCheckedOut(path: string): boolean {
  return existsSync(join(path, '.git'));
}

/** Fills a checkout at this commit, and each submodule that the user has checked out. Leaves those that are filled. */
export async function checkOut(checkout: Checkout, commit: string, around: GitSurroundings): Promise<Result<null>> {
  const filled = await fillIfNew(checkout.path, commit, around);
  if (!filled.ok) return filled;
  const submodules = await listNamedSubmodules(checkout.path, around);
  if (!submodules.ok) return submodules;
  for (const submodule of submodules.value) {
    const inner = { path: join(checkout.path, submodule.name), source: join(checkout.source, submodule.name) };
    const added = isCheckedOut(inner.source) ? await addSubmodule(inner, submodule.commit, around) : ok(null);
    if (!added.ok) return added;
  }
  return ok(null);
}

/** Those that `.gitmodules` names, which is quick in a repository of any size. */
export async function listNamedSubmodules(path: string, around: GitSurroundings): Promise<Result<Submodule[]>> {
  if (!existsSync(join(path, '.gitmodules'))) return ok([]);
  const listed = await git(path, ['config', '--file=.gitmodules', '--list', '-z'], around);
  if (!listed.ok) return listed;
  const names = listed.value.split('\0').flatMap((entry) => /^submodule\.[^\n]*\.path\n(.+)/s.exec(entry)?.[1] ?? []);
  return names.length === 0 ? ok([]) : listSubmodules(path, names, around);
}

/** Those of `HEAD` at or under `names`, whether checked out or not. */
export async function listSubmodules(
  path: string,
  names: string[],
  around: GitSurroundings,
): Promise<Result<Submodule[]>> {
  const tree = await git(path, ['ls-tree', '-r', '-d', '-z', 'HEAD', '--', ...names], around);
  if (!tree.ok) return tree;
  return ok(
    tree.value.split('\0').flatMap((entry) => {
      const [, commit, name] = /^160000 commit (\w+)\t(.+)/s.exec(entry) ?? [];
      return commit && name ? { name, commit } : [];
    }),
  );
}

async function fillIfNew(path: string, commit: string, around: GitSurroundings): Promise<Result<string>> {
  const index = await git(path, ['rev-parse', '--git-path', 'index'], around);
  // Git writes the index once all files are there. From then on they may be somebody's work.
  if (!index.ok || existsSync(resolve(path, index.value.trim()))) return index;
  return git(path, ['checkout', '--quiet', '--force', commit, '--'], around);
}

/** Cloned from the user's own copy, which needs no network or sign-in, and has the commits that were never pushed. */
async function addSubmodule(submodule: Checkout, commit: string, around: GitSurroundings): Promise<Result<null>> {
  const { path, source } = submodule;
  const found = await git(source, ['cat-file', '-e', commit], around);
  if (!found.ok) {
    const cause = `The submodule ${source} lacks the commit ${commit}, which the worktree needs. ${found.problem.cause}`;
    return fail('worktree', cause, 'Run `git submodule update --recursive` in your checkout, then resume the agent.');
  }
  const cloned = isCheckedOut(path) ? ok('') : await cloneLocally(source, path, around);
  const filled = cloned.ok ? await checkOut(submodule, commit, around) : cloned;
  if (!filled.ok) return filled;
  // A push from it should go where the user's would, and not into the user's checkout.
  const url = await git(source, ['config', 'remote.origin.url'], around);
  const pointed = url.ok ? await git(path, ['config', '--', 'remote.origin.url', url.value.trim()], around) : null;
  return pointed?.ok === false ? pointed : ok(null);
}
