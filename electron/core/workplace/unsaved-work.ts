import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { oneLine } from '../../../shared/format.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import { MAX_DETAIL_LENGTH } from '../git/complaint.ts';
import { git, type GitSurroundings } from '../git/git.ts';
import { type Checkout, isCheckedOut, listNamedSubmodules, listSubmodules } from './checkout.ts';

const NEVER_WORK = /(^|\/)(node_modules|\.orchestrator|__pycache__|\.DS_Store)(\/|$)/;
/** A look inside a submodule would run the filters of its settings, so each is asked by itself. */
const STATUS = ['status', '--porcelain', '--untracked-files=normal', '--ignore-submodules=dirty'];

/** What would be lost with a worktree's folder, other than its own commits. Null for nothing. */
export async function findUnsavedWork(
  worktree: Checkout,
  setUpLeft: string[],
  around: GitSurroundings,
): Promise<Result<string | null>> {
  const submodules = await listAllSubmodules(worktree, around);
  if (!submodules.ok) return submodules;
  // Git does not see what is put into the empty folder of a submodule.
  const stray = submodules.value.find(
    ({ path }) => !isCheckedOut(path) && existsSync(path) && readdirSync(path).length > 0,
  );
  if (stray) return ok(`it has files in ${stray.path} that are not committed.`);

  const checkedOut = submodules.value.filter(({ path }) => isCheckedOut(path));
  for (const { path } of [worktree, ...checkedOut]) {
    const changes = await git(path, STATUS, around);
    if (!changes.ok) return changes;
    if (changes.value !== '') return ok('it has changes that are not committed.');
  }
  const ignored = await listIgnored(worktree.path, around);
  if (!ignored.ok) return ignored;
  const own = ignored.value.find((file) => !setUpLeft.includes(file));
  if (own !== undefined) return ok(`it has files that git ignores, such as ${oneLine(own, MAX_DETAIL_LENGTH)}.`);
  return findSubmoduleCommits(worktree, checkedOut, around);
}

/** Ignored files and folders that may be somebody's work, those in submodules too. */
export async function listIgnored(path: string, around: GitSurroundings): Promise<Result<string[]>> {
  const status = await git(path, [...STATUS, '-z', '--ignored=matching'], around);
  if (!status.ok) return status;
  const ignored = status.value.split('\0').flatMap((line) => /^!! (.+)/s.exec(line)?.[1] ?? []);
  const submodules = await listNamedSubmodules(path, around);
  if (!submodules.ok) return submodules;
  for (const { name } of submodules.value.filter(({ name }) => isCheckedOut(join(path, name)))) {
    const inside = await listIgnored(join(path, name), around);
    if (!inside.ok) return inside;
    ignored.push(...inside.value.map((file) => `${name}/${file}`));
  }
  return ok(ignored.filter((file) => !NEVER_WORK.test(file)));
}

/** At any depth, and with the repositories that were committed as one by mistake. */
async function listAllSubmodules({ path, source }: Checkout, around: GitSurroundings): Promise<Result<Checkout[]>> {
  const own = await listSubmodules(path, ['.'], around);
  if (!own.ok) return own;
  const all: Checkout[] = [];
  for (const { name } of own.value) {
    const submodule = { path: join(path, name), source: join(source, name) };
    const nested = isCheckedOut(submodule.path) ? await listAllSubmodules(submodule, around) : ok([]);
    if (!nested.ok) return nested;
    all.push(submodule, ...nested.value);
  }
  return ok(all);
}

/** A submodule's repository goes with the worktree, so each commit must be pushed or in the user's copy. */
async function findSubmoduleCommits(
  worktree: Checkout,
  submodules: Checkout[],
  around: GitSurroundings,
): Promise<Result<string | null>> {
  for (const { path, source } of submodules) {
    const unpushed = await git(path, ['rev-list', '--all', '--not', '--remotes'], around);
    if (!unpushed.ok) return unpushed;
    for (const commit of unpushed.value.split('\n').filter(Boolean)) {
      const isSaved = isCheckedOut(source) && (await git(source, ['cat-file', '-e', commit], around)).ok;
      if (!isSaved) return ok(`its submodule ${path} has commits that yours lacks.`);
    }
  }
  const repositories: string[] = [];
  for (const { path } of [worktree, ...submodules]) {
    const repository = await git(path, ['rev-parse', '--absolute-git-dir'], around);
    if (!repository.ok) return repository;
    repositories.push(resolve(repository.value.trim()));
  }
  // Git keeps the repository of a submodule that is no longer checked out.
  const left = repositories
    .flatMap((repository) => repositoriesUnder(join(repository, 'modules')))
    .find((repository) => !repositories.includes(repository));
  return ok(left === undefined ? null : `it holds the repository of a former submodule, ${left}.`);
}

function repositoriesUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  if (existsSync(join(folder, 'HEAD'))) return [folder];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => repositoriesUnder(join(folder, name)));
}
