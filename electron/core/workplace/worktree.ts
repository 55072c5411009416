import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { MINUTE_MS } from '../../../shared/duration.ts';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { describeStop } from '../../../shared/sandbox/walls.ts';
import { complaintOf } from '../git/complaint.ts';
import { git, type GitSurroundings } from '../git/git.ts';
import type { Place } from '../interfaces/workplace.ts';
import { type Checkout, checkOut, isCheckedOut } from './checkout.ts';
import { findUnsavedWork, listIgnored } from './unsaved-work.ts';

export interface Worktree {
  /** The agent's own folder, somewhere in the user's checkout. */
  origin: string;
  path: string;
  branch: string;
  /** What corresponds to `origin` inside the worktree. */
  cwd: string;
  /** The ignored files and folders that its set-up made, which are nobody's work. */
  setUpLeft?: string[];
}

const BRANCH_PREFIX = 'tickwork/';
/** `npm ci` on a slow line. */
const SETUP_TIMEOUT_MS = 30 * MINUTE_MS;
const USER_ONLY = 0o700;

/** Many build tools break on a path with a space, and on macOS the data folder has one. */
export function worktreesFolder(dataFolder: string, home: string | undefined): string {
  const isHomeBetter = dataFolder.includes(' ') && home !== undefined && !home.includes(' ') && existsSync(home);
  return join(isHomeBetter ? join(realpathSync.native(home), '.tickwork') : dataFolder, 'worktrees');
}

/** Picks a path and a branch that nobody uses, and makes nothing yet. */
export async function planWorktree(
  { origin, name, parentFolder }: { origin: string; name: string; parentFolder: string },
  around: GitSurroundings,
): Promise<Result<Worktree>> {
  const version = await git(tmpdir(), ['--version'], around);
  if (!version.ok) {
    return fail(
      'worktree',
      `A worktree needs git. ${version.problem.cause}`,
      'Install git 2.26 or later, or turn "worktree" off.',
    );
  }
  const prefix = await git(origin, ['rev-parse', '--show-prefix', '--verify', 'HEAD'], around);
  if (!prefix.ok) {
    const cause = `A worktree needs a git repository with a commit, and ${origin} is not in one. ${prefix.problem.cause}`;
    return fail('worktree', cause, 'Make a first commit there, or turn "worktree" off.');
  }
  const branches = await git(origin, ['for-each-ref', '--format=%(refname)', 'refs/heads/'], around);
  if (!branches.ok) return branches;

  // A branch is a file, and on macOS and Windows two that differ in case are one.
  const taken = new Set(branches.value.toLowerCase().split('\n'));
  const slug =
    name
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-') ?? 'agent';
  for (let count = 1; ; count += 1) {
    const leaf = count === 1 ? slug : `${slug}-${count}`;
    const [path, branch] = [join(parentFolder, leaf), BRANCH_PREFIX + leaf];
    if (existsSync(path) || taken.has(`refs/heads/${branch}`)) continue;
    return ok({ origin, path, branch, cwd: resolve(path, prefix.value.split('\n', 1)[0] ?? '') });
  }
}

/**
 * From the user's HEAD, or from its own branch when it is made again after being deleted.
 * It also finishes one that was left half made.
 */
export async function makeWorktree(worktree: Worktree, around: GitSurroundings): Promise<Result<null>> {
  const added = isCheckedOut(worktree.path) ? ok('') : await addWorktree(worktree, around);
  // A step of its own, since an `includeIf` can give the worktree settings that the user's checkout has not.
  return added.ok ? checkOut(checkoutOf(worktree), 'HEAD', around) : added;
}

async function addWorktree({ origin, path, branch }: Worktree, around: GitSurroundings): Promise<Result<string>> {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: USER_ONLY });
  } catch (error) {
    const cause = `The worktree's folder cannot be made (${messageOf(error)}).`;
    return fail('worktree', cause, `Make ${dirname(path)} a folder of your own, then resume the agent.`);
  }
  const hasBranch = (await git(origin, ['rev-parse', '--verify', `refs/heads/${branch}`], around)).ok;
  // Git remembers a worktree whose folder was deleted. This forgets ours, where `prune` would forget the user's too.
  if (!existsSync(path)) await git(origin, ['worktree', 'remove', path], around);
  const place = hasBranch ? [path, branch] : ['-b', branch, path];
  return git(origin, ['worktree', 'add', '--quiet', '--no-checkout', ...place], around);
}

/** Gives the new `setUpLeft`. */
export async function setUpWorktree(
  { path, cwd, setUpLeft = [] }: Worktree,
  setup: string,
  place: Pick<Place, 'runCommand'>,
  around: GitSurroundings,
): Promise<Result<string[]>> {
  const before = await listIgnored(path, around);
  if (!before.ok) return before;
  const run = await place.runCommand(setup, { signal: around.signal, timeoutMs: SETUP_TIMEOUT_MS });
  if (run.code !== 0) {
    const cause = `The worktree's set-up, \`${setup}\`, failed in ${cwd}: ${complaintOf(run)}`;
    const remedy = run.stops.map(describeStop).join(' ') || 'Correct "worktree.setup", then resume the agent.';
    return fail('worktree', cause, remedy);
  }
  const after = await listIgnored(path, around);
  return after.ok ? ok([...setUpLeft, ...after.value.filter((file) => !before.value.includes(file))]) : after;
}

/** Removes the worktree and its branch only if they hold nothing of their own. Otherwise says what was kept. */
export async function removeWorktree(worktree: Worktree, around: GitSurroundings): Promise<string | null> {
  const { origin, path, branch } = worktree;
  const kept = (why: string): string => `The worktree ${path} and its branch ${branch} were kept: ${why}`;
  const exists = existsSync(path);

  if (exists) {
    const work = await findUnsavedWork(checkoutOf(worktree), worktree.setUpLeft ?? [], around);
    if (!work.ok) return kept(work.problem.cause);
    if (work.value !== null) return kept(work.value);
  }
  // The agent may have left its branch, and committed where only HEAD points.
  const tips = ['--ignore-missing', `refs/heads/${branch}`, ...(exists ? ['HEAD'] : [])];
  const others = ['--not', `--exclude=${BRANCH_PREFIX}*`, '--branches'];
  const unmerged = await git(exists ? path : origin, ['rev-list', '-n1', ...tips, ...others], around);
  if (!unmerged.ok) return kept(unmerged.problem.cause);
  if (unmerged.value !== '') return kept('it has commits that are not merged.');

  // Unforced, git refuses any worktree with submodules, and runs the worktree's filters for a check of its own.
  const removed = await git(origin, ['worktree', 'remove', '--force', path], around);
  if (!removed.ok && exists) return kept(removed.problem.cause);
  await git(origin, ['branch', '--delete', '--force', branch], around);
  return null;
}

function checkoutOf({ origin, path, cwd }: Worktree): Checkout {
  // The way up from `origin` is that of the folder itself, not of a link to it.
  const real = existsSync(origin) ? realpathSync.native(origin) : origin;
  return { path, source: resolve(real, relative(cwd, path)) };
}
