import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { MINUTE_MS } from '../../../shared/duration.ts';
import { oneLine } from '../../../shared/format.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import type { RunResult, Spawner } from '../process/spawner.ts';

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

export interface GitSurroundings {
  spawner: Pick<Spawner, 'run'>;
  env: Record<string, string>;
  signal?: AbortSignal;
}

const BRANCH_PREFIX = 'tickwork/';
/** A large checkout, or `npm ci` on a slow line. */
const GIT_TIMEOUT_MS = 10 * MINUTE_MS;
const SETUP_TIMEOUT_MS = 30 * MINUTE_MS;
const MAX_DETAIL_LENGTH = 400;
/** Under the data folder, a checkout's paths soon pass Windows' 260 characters. Other systems ignore it. */
const GIT_OPTIONS = ['-c', 'core.longpaths=true'];
/** Windows would otherwise run a `git.cmd` that the agent has written into its folder. */
const ONLY_FROM_PATH = { NoDefaultCurrentDirectoryInExePath: '1' };
const NEVER_WORK = /(^|\/)(node_modules|\.orchestrator|__pycache__|\.DS_Store)(\/|$)/;

/** Picks a path and a branch that nobody uses, and makes nothing yet. */
export async function planWorktree(
  { origin, name, parentFolder }: { origin: string; name: string; parentFolder: string },
  around: GitSurroundings,
): Promise<Result<Worktree>> {
  const version = await git(tmpdir(), ['--version'], around);
  if (!version.ok) {
    return fail('worktree', `A worktree needs git. ${version.problem.cause}`, 'Install git, or turn "worktree" off.');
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

export function worktreeExists({ path }: Worktree): boolean {
  return existsSync(join(path, '.git'));
}

/** From the user's HEAD, or from its own branch when it is made again after being deleted. */
export async function makeWorktree(worktree: Worktree, around: GitSurroundings): Promise<Result<string>> {
  const { origin, path, branch } = worktree;
  const hasBranch = (await git(origin, ['rev-parse', '--verify', `refs/heads/${branch}`], around)).ok;
  // Git remembers a worktree whose folder was deleted. This forgets ours, where `prune` would forget the user's too.
  if (!existsSync(path)) await git(origin, ['worktree', 'remove', path], around);
  return git(origin, ['worktree', 'add', '--quiet', ...(hasBranch ? [path, branch] : ['-b', branch, path])], around);
}

/** Gives the new `setUpLeft`. */
export async function setUpWorktree(
  { path, cwd, setUpLeft = [] }: Worktree,
  setup: string,
  around: GitSurroundings,
): Promise<Result<string[]>> {
  const { spawner, env, signal } = around;
  const before = await listIgnored(path, around);
  if (!before.ok) return before;
  const run = await spawner.run({ file: setup, args: [], shell: true, cwd, env, signal, timeoutMs: SETUP_TIMEOUT_MS });
  if (run.code !== 0) {
    const cause = `The worktree's set-up, \`${setup}\`, failed in ${cwd}: ${complaintOf(run)}`;
    return fail('worktree', cause, 'Correct "worktree.setup", then resume the agent.');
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
    const changes = await git(path, ['status', '--porcelain', '--untracked-files=normal'], around);
    if (!changes.ok) return kept(changes.problem.cause);
    if (changes.value !== '') return kept('it has changes that are not committed.');
    const ignored = await listIgnored(path, around);
    if (!ignored.ok) return kept(ignored.problem.cause);
    const own = ignored.value.find((file) => !worktree.setUpLeft?.includes(file));
    if (own !== undefined) return kept(`it has files that git ignores, such as ${oneLine(own, MAX_DETAIL_LENGTH)}.`);
  }
  // The agent may have left its branch, and committed where only HEAD points.
  const tips = ['--ignore-missing', `refs/heads/${branch}`, ...(exists ? ['HEAD'] : [])];
  const others = ['--not', `--exclude=${BRANCH_PREFIX}*`, '--branches'];
  const unmerged = await git(exists ? path : origin, ['rev-list', '-n1', ...tips, ...others], around);
  if (!unmerged.ok) return kept(unmerged.problem.cause);
  if (unmerged.value !== '') return kept('it has commits that are not merged.');

  const removed = await git(origin, ['worktree', 'remove', path], around);
  if (!removed.ok && exists) return kept(removed.problem.cause);
  await git(origin, ['branch', '--delete', '--force', branch], around);
  return null;
}

async function listIgnored(path: string, around: GitSurroundings): Promise<Result<string[]>> {
  const status = await git(
    path,
    ['status', '--porcelain', '-z', '--untracked-files=normal', '--ignored=matching'],
    around,
  );
  if (!status.ok) return status;
  const ignored = status.value.split('\0').flatMap((line) => /^!! (.+)/s.exec(line)?.[1] ?? []);
  return ok(ignored.filter((file) => !NEVER_WORK.test(file)));
}

async function git(cwd: string, args: string[], { spawner, env, signal }: GitSurroundings): Promise<Result<string>> {
  const run = await spawner.run({
    file: 'git',
    args: [...GIT_OPTIONS, ...args],
    cwd,
    env: { ...env, ...ONLY_FROM_PATH },
    signal,
    timeoutMs: GIT_TIMEOUT_MS,
  });
  if (run.code === 0) return ok(run.stdout);
  const cause = `\`git ${args[0] ?? ''}\` failed: ${complaintOf(run)}`;
  return fail('worktree', cause, 'Mend the repository, or turn "worktree" off.');
}

function complaintOf({ error, timedOut, stderr, stdout, code }: RunResult): string {
  const said = oneLine((stderr.trim() || stdout.trim()).slice(-MAX_DETAIL_LENGTH), MAX_DETAIL_LENGTH);
  const complaint = error ?? (timedOut ? 'it took too long' : said || `it exited with ${String(code)}`);
  // A remedy follows it.
  return complaint.replace(/\.?$/, '.');
}
