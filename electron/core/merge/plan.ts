import type { MergeOutlook } from '../../../shared/api/merge.ts';
import { combine, type Difference, listDifferences } from './differences.ts';
import { findInTheWay, findOverlaps, type Overlaps } from './overlaps.ts';
import type { Side, Sides } from './sides.ts';
import { refuseUnsharedCommits } from './submodules.ts';
import { gatherWork, type Work } from './work.ts';

/** What would become of one checkout. Making it changes no file, index or branch. */
export interface Plan {
  work: Work;
  /** The files of both sides together. */
  tree: string;
  changes: Difference[];
  conflicts: string[];
  overlaps: Overlaps;
}

/** For the user's checkout. */
export async function planMerge(sides: Sides, isResuming: boolean): Promise<Plan> {
  const { user, agent } = sides;
  const { work, tree, conflicts } = await combineSides(sides);
  const changes = await listDifferences(user.checkout, user.tip, tree);
  await refuseUnsharedCommits(agent.checkout, user.checkout, changes);
  return { work, tree, changes, conflicts, overlaps: await findOverlaps(user.checkout, changes, isResuming) };
}

/** For the worktree, whose edits are all part of the work. */
export async function planUpdate(sides: Sides): Promise<Plan> {
  const { checkout } = sides.agent;
  const { work, tree, conflicts } = await combineSides(sides);
  const changes = await listDifferences(checkout, work.tree, tree);
  return { work, tree, changes, conflicts, overlaps: { lost: findInTheWay(checkout.path, changes), settled: [] } };
}

export function outlookOf({ agent, user }: Sides, { changes, conflicts, overlaps }: Plan): MergeOutlook {
  const files = changes.map(({ path, status }) => ({ path, status }));
  return { branch: agent.branch, userBranch: user.branch, files, conflicts, overlaps: overlaps.lost };
}

export function isBlocked({ conflicts, overlaps }: Plan): boolean {
  return conflicts.length > 0 || overlaps.lost.length > 0;
}

export async function countCommits({ agent, user }: Sides): Promise<{ ahead: number; behind: number }> {
  const args = ['rev-list', '--count', '--left-right', '--no-merges', `${agent.tip}...${user.tip}`, '--'];
  const [ahead = 0, behind = 0] = (await user.checkout.run(args)).split('\t').map(Number);
  return { ahead, behind };
}

/** Of the commits that only the agent has, oldest first. */
export async function listSubjects({ agent, user }: Sides): Promise<string[]> {
  const options = ['--reverse', '--no-merges', '--no-commit-header', '--max-count=100', '--format=%s'];
  const subjects = await user.checkout.run(['rev-list', ...options, `${user.tip}..${agent.tip}`, '--']);
  return subjects.split('\n').filter(Boolean);
}

export async function contains({ checkout }: Side, commit: string, ancestor: string): Promise<boolean> {
  return (await checkout.ask(['merge-base', '--is-ancestor', ancestor, commit])) !== null;
}

async function combineSides(sides: Sides): Promise<Pick<Plan, 'work' | 'tree' | 'conflicts'>> {
  const work = await gatherWork(sides);
  const { tree, conflicts } = await combine(sides.user.checkout, sides.user.tip, work.trial);
  return { work, tree, conflicts: [...new Set([...work.unresolved, ...conflicts])] };
}
