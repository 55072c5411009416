import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isInside, realPath } from '../files/real-path.ts';
import type { GitSurroundings } from '../git/git.ts';
import { Checkout } from './checkout.ts';
import { Refusal } from './refusal.ts';

/** A checkout at its top folder, on a branch. */
export interface Side {
  checkout: Checkout;
  gitFolder: string;
  branch: string;
  tip: string;
}

export interface Sides {
  user: Side;
  agent: Side;
}

interface Location {
  top: string;
  gitFolder: string;
  commonFolder: string;
}

/** What git keeps in its folder while each of these is unfinished. */
const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick',
};

/** `folder` is somewhere in the user's checkout. */
export async function openSides(
  folder: string,
  worktree: { path: string; branch: string },
  around: GitSurroundings,
): Promise<Sides> {
  if (!existsSync(join(worktree.path, '.git'))) {
    throw new Refusal(
      'no-worktree',
      `The worktree ${worktree.path} is gone.`,
      'Restart the agent, which makes it again.',
    );
  }
  const [users, agents] = await Promise.all([locate(folder, around), locate(worktree.path, around)]);
  // The agent can write what tells git where a checkout's files and its repository are.
  const isOwn = agents.top === realPath(worktree.path) && agents.gitFolder !== users.gitFolder;
  if (!isOwn || agents.commonFolder !== users.commonFolder || !isInside(users.top, realPath(folder))) {
    const cause = `${worktree.path} is no longer a worktree of the repository in ${folder}.`;
    throw new Refusal('no-worktree', cause, 'Run `git worktree repair` in your checkout, or restart the agent.');
  }
  const [user, agent] = await Promise.all([openUsers(users, around), openAgents(agents, worktree.branch, around)]);
  return { user, agent };
}

async function locate(folder: string, around: GitSurroundings): Promise<Location> {
  const args = ['rev-parse', '--show-toplevel', '--absolute-git-dir', '--git-common-dir'];
  const lines = (await new Checkout(folder, around).run(args)).split('\n');
  const [top = '', gitFolder = '', commonFolder = ''] = lines.map((path) => realPath(resolve(realPath(folder), path)));
  return { top, gitFolder, commonFolder };
}

async function openUsers(location: Location, around: GitSurroundings): Promise<Side> {
  const unfinished = unfinishedIn(location);
  if (unfinished !== null) {
    const remedy = `Finish it, or run \`git ${unfinished} --abort\`.`;
    throw new Refusal('unfinished', `Your checkout is in the middle of a ${unfinished}.`, remedy);
  }
  const side = await openSide(location, around);
  if (side !== null) return side;
  throw new Refusal('no-branch', 'Your checkout is on no branch with a commit.', 'Choose one with `git switch`.');
}

async function openAgents(location: Location, branch: string, around: GitSurroundings): Promise<Side> {
  const unfinished = unfinishedIn(location);
  // A merge is how it resolves conflicts, and is concluded along with the rest of its work.
  if (unfinished !== null && unfinished !== 'merge') {
    throw new Refusal('unfinished', `The worktree is in the middle of a ${unfinished}.`, 'Ask the agent to finish it.');
  }
  const side = await openSide(location, around);
  if (side?.branch === branch) return side;
  const cause = `The agent has left its branch ${branch}.`;
  throw new Refusal('no-branch', cause, 'Ask it to switch back, and to bring its work along.');
}

async function openSide({ top, gitFolder }: Location, around: GitSurroundings): Promise<Side | null> {
  const checkout = new Checkout(top, around);
  const head = await checkout.ask(['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD']);
  const [, tip, branch] = /^(\w+)\nrefs\/heads\/(.+)$/.exec(head ?? '') ?? [];
  return tip && branch ? { checkout, gitFolder, branch, tip } : null;
}

function unfinishedIn({ gitFolder }: Location): string | null {
  return Object.entries(UNFINISHED).find(([file]) => existsSync(join(gitFolder, file)))?.[1] ?? null;
}
