import type { MergeReport } from '../../../shared/api/merge.ts';
import { CUT_OFF } from '../../../shared/merge-words.ts';
import { describeProblem } from '../../../shared/problem.ts';
import { makeCommit } from './commit.ts';
import { listDifferences } from './differences.ts';
import { moveCheckout, rehearseMove } from './move.ts';
import { findOverlaps } from './overlaps.ts';
import { isBlocked, outlookOf, planMerge } from './plan.ts';
import { attempt, Refusal } from './refusal.ts';
import type { Side, Sides } from './sides.ts';
import { submoduleWarnings } from './submodules.ts';
import { summarize } from './summary.ts';
import { keepWork, sealWork } from './work.ts';

export interface MergeOrder {
  agentName: string;
  squash: boolean;
  /** An earlier merge was cut off while it wrote the user's files. */
  isResuming: boolean;
  /** Called around the only moments in which the user's checkout is neither as before nor merged. */
  setWriting: (isWriting: boolean) => void;
}

/** Adds one commit to the user's branch. The agent then carries on from that, so no work is ever merged twice. */
export async function mergeWork(sides: Sides, order: MergeOrder): Promise<MergeReport> {
  const { user, agent } = sides;
  const { agentName, squash, isResuming, setWriting } = order;
  const plan = await planMerge(sides, isResuming);
  const { work, tree, changes, overlaps } = plan;
  const outlook = outlookOf(sides, plan);
  if (isBlocked(plan)) return { ...outlook, isDone: false, commit: null, warnings: [] };

  const sealed = await sealWork(agent, work, agentName);
  let commit: string | null = null;
  if (changes.length > 0) {
    const { title, body } = await summarize(sides, work, agentName);
    const subject = squash ? title : `Merge branch '${agent.branch}' into ${user.branch}`;
    const parents = squash ? [user.tip] : [user.tip, sealed];
    commit = await makeCommit(user.checkout, { tree, parents, message: `${subject}\n\n${squash ? body : title}\n` });
    await rehearseMove(user, commit, overlaps.settled);
    setWriting(true);
    await moveUsersCheckout(user, commit, overlaps.settled);
  }
  setWriting(false);

  const followed = await attempt(async () => {
    const kept = await keepWork(agent, work, sealed);
    // With nothing to merge, commits that cancel each other out are still the agent's to keep.
    return commit !== null || isResuming ? follow(kept, commit ?? user.tip) : [];
  });
  const left = followed.ok ? followed.value : [`The worktree was not updated. ${describeProblem(followed.problem)}`];
  return { ...outlook, isDone: true, commit, warnings: [...submoduleWarnings(user.checkout, changes), ...left] };
}

async function moveUsersCheckout(user: Side, commit: string, settled: string[]): Promise<void> {
  const moved = await attempt(() => moveCheckout(user, commit, settled));
  if (!moved.ok) throw new Refusal(CUT_OFF.code, `${moved.problem.cause} ${CUT_OFF.cause}`, CUT_OFF.remedy);
}

/** Gives warnings. */
async function follow(agent: Side, commit: string): Promise<string[]> {
  const changes = await listDifferences(agent.checkout, agent.tip, commit);
  const { lost, settled } = await findOverlaps(agent.checkout, changes, false);
  if (lost.length > 0) {
    const cause = `That would overwrite ${lost.join(', ')} there.`;
    throw new Refusal('merge', cause, 'Move that away, then update it from your branch.');
  }
  await moveCheckout(agent, commit, settled);
  return submoduleWarnings(agent.checkout, changes);
}
