import type { MergeReport } from '../../../shared/api/merge.ts';
import { makeCommit } from './commit.ts';
import { moveCheckout } from './move.ts';
import { contains, isBlocked, outlookOf, planUpdate } from './plan.ts';
import type { Sides } from './sides.ts';
import { submoduleWarnings } from './submodules.ts';
import { keepWork, sealWork } from './work.ts';

/** Merges the user's commits into the agent's branch, after committing what the agent has not. */
export async function updateWorktree(sides: Sides, agentName: string): Promise<MergeReport> {
  const { user, agent } = sides;
  const plan = await planUpdate(sides);
  const { work, tree, changes } = plan;
  const unchanged = { ...outlookOf(sides, plan), commit: null, warnings: [] };
  if (isBlocked(plan)) return { ...unchanged, isDone: false };
  if (await contains(agent, work.trial, user.tip)) return { ...unchanged, isDone: true };

  const sealed = await sealWork(agent, work, agentName);
  const message = `Merge branch '${user.branch}' into ${agent.branch}\n`;
  const commit = (await contains(user, user.tip, sealed))
    ? user.tip
    : await makeCommit(agent.checkout, { tree, parents: [sealed, user.tip], message });
  await moveCheckout(await keepWork(agent, work, sealed), commit, []);
  return { ...unchanged, isDone: true, commit, warnings: submoduleWarnings(agent.checkout, changes) };
}
