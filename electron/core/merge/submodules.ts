import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from './checkout.ts';
import { type Difference, listEdits, SUBMODULE_MODE } from './differences.ts';
import { Refusal } from './refusal.ts';

/** The paths of those in `HEAD`, whether checked out or not. */
export async function listSubmodules(checkout: Checkout): Promise<string[]> {
  if (!existsSync(join(checkout.path, '.gitmodules'))) return [];
  const folders = await checkout.list(['ls-tree', '-r', '-d', '-z', 'HEAD']);
  return folders.filter((line) => line.startsWith(SUBMODULE_MODE)).map((line) => line.slice(line.indexOf('\t') + 1));
}

/** A merge carries only the name of a submodule's commit, so work inside one would be left behind unnoticed. */
export async function refuseWorkInSubmodules(agents: Checkout, users: Checkout, paths: string[]): Promise<void> {
  for (const path of paths.filter((each) => isCheckedOut(agents.inside(each)))) {
    const [inner, usersInner] = [agents.inside(path), users.inside(path)];
    const nested = await listSubmodules(inner);
    if ((await listEdits(inner, 'all')).some((edit) => !nested.includes(edit.path))) throw workInside(inner.path);
    await refuseUnshared(inner, usersInner, await inner.run(['rev-parse', 'HEAD']));
    await refuseWorkInSubmodules(inner, usersInner, nested);
  }
}

/** The user's branch must not point at a commit that exists only in the worktree. */
export async function refuseUnsharedCommits(agents: Checkout, users: Checkout, changes: Difference[]): Promise<void> {
  for (const { path, mode, object } of changes) {
    if (mode !== SUBMODULE_MODE || !isCheckedOut(agents.inside(path))) continue;
    await refuseUnshared(agents.inside(path), users.inside(path), object);
  }
}

export function workInside(path: string): Refusal {
  const cause = `${path} is a repository of its own, with work that a merge would leave behind.`;
  return new Refusal('submodule', cause, 'Commit and push that work there, or take it out of the worktree.');
}

/** Like git, a merge leaves a submodule's files as they are. */
export function submoduleWarnings(checkout: Checkout, changes: Difference[]): string[] {
  const hasMoved = changes.some(({ mode }) => mode === SUBMODULE_MODE);
  return hasMoved ? [`A submodule has changed. Run \`git submodule update --init\` in ${checkout.path}.`] : [];
}

async function refuseUnshared(agents: Checkout, users: Checkout, commit: string): Promise<void> {
  if (isCheckedOut(users) && (await users.ask(['cat-file', '-e', commit])) !== null) return;
  if (await agents.ask(['rev-list', '-n1', commit, '--not', '--remotes'])) throw workInside(agents.path);
}

function isCheckedOut({ path }: Checkout): boolean {
  return existsSync(join(path, '.git'));
}
