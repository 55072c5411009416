import { withIdentity } from './commit.ts';
import { listEdits } from './differences.ts';
import { planMerge, planUpdate } from './plan.ts';
import { Refusal } from './refusal.ts';
import type { Sides } from './sides.ts';
import { keepWork, sealWork } from './work.ts';

export interface Resolution {
  files: string[];
  /** For the agent. */
  message: string;
}

const MAX_FILES_NAMED = 100;
const CONFLICT_EXIT_CODE = 1;
const BEGIN_MERGE = [
  'merge',
  '--no-commit',
  '--no-ff',
  '--no-stat',
  '--no-autostash',
  '--no-verify-signatures',
  '--strategy=ort',
];

/** Leaves the conflicts in the worktree's files, so that resolving them takes no right but to edit those. */
export async function prepareResolution(sides: Sides, agentName: string): Promise<Resolution> {
  const { user, agent } = sides;
  const { work, conflicts, overlaps } = await planUpdate(sides);
  if (work.unresolved.length > 0) return aboutConflicts(user.branch, work.unresolved);

  if (conflicts.length === 0) {
    const { lost } = (await planMerge(sides, false)).overlaps;
    if (lost.length === 0) throw new Refusal('no-conflict', 'Nothing stands in the way of a merge.', 'Merge it.');
    // What the agent takes out of those files stays in its history.
    await keepWork(agent, work, await sealWork(agent, work, agentName));
    return aboutOverlaps(user.branch, lost);
  }
  if (overlaps.lost.length > 0) {
    const cause = `Your branch would overwrite ${overlaps.lost.join(', ')} in ${agent.checkout.path}.`;
    throw new Refusal('merge', cause, 'Move that away, then ask again.');
  }
  await keepWork(agent, work, await sealWork(agent, work, agentName));
  const committer = await withIdentity(agent.checkout);
  await committer.run([...BEGIN_MERGE, `refs/heads/${user.branch}`], { alsoAccept: CONFLICT_EXIT_CODE });
  const unmerged = (await listEdits(agent.checkout, 'no')).filter((edit) => edit.isUnmerged).map(({ path }) => path);
  return aboutConflicts(user.branch, unmerged.length > 0 ? unmerged : conflicts);
}

function aboutConflicts(branch: string, files: string[]): Resolution {
  const message = `Your work conflicts with my branch ${branch}. A merge of it has begun in your worktree, with conflicts in these files (from the top of the repository):

${listed(files)}

Edit each so that it keeps what both sides meant, and remove the conflict markers. Where a file has no markers, decide what becomes of it, and confirm that with \`git add\` or \`git rm\`. You need not commit. Do not abort the merge, switch branches, or change ${branch} or git's settings. Then tell me what you decided.`;
  return { files, message };
}

function aboutOverlaps(branch: string, files: string[]): Resolution {
  const message = `Merging your work would overwrite these files in my checkout, where I have work that is not committed (from the top of the repository):

${listed(files)}

In your worktree, rework your changes so that these paths are as my branch ${branch} has them. Do not switch branches, or change ${branch}, my checkout or git's settings. Then tell me what you had to leave out.`;
  return { files, message };
}

/** Quoted, since a name can hold a line of its own. */
function listed(files: string[]): string {
  const lines = files.slice(0, MAX_FILES_NAMED).map((file) => `- ${JSON.stringify(file)}`);
  const more = files.length - lines.length;
  return [...lines, ...(more > 0 ? [`- and ${String(more)} more`] : [])].join('\n');
}
