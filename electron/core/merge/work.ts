import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONTROL_FOLDER } from '../../../shared/control-files.ts';
import { isPlaceholder } from '../files/placeholder.ts';
import { makeCommit, makeTrialCommit } from './commit.ts';
import { combine, type Edit, listDifferences, listEdits } from './differences.ts';
import { moveBranch } from './move.ts';
import type { Side, Sides } from './sides.ts';
import { listSubmodules, refuseWorkInSubmodules, workInside } from './submodules.ts';

/** All that is in the worktree, committed or not. */
export interface Work {
  tree: string;
  /** Its branch's tip, and what is being merged into that. */
  parents: string[];
  /** A commit that holds it all: the tip, or else one that is on no branch. */
  trial: string;
  edits: Edit[];
  /** Conflicts in the worktree that the agent has not dealt with. */
  unresolved: string[];
}

const CONFLICT_MARKER = /^(<{7}|>{7}) /m;

/** Changes no file, index or branch. */
export async function gatherWork({ agent, user }: Sides): Promise<Work> {
  const { checkout, gitFolder, tip } = agent;
  const [all, submodules, merging] = await Promise.all([
    listEdits(checkout, 'all'),
    listSubmodules(checkout),
    checkout.ask(['rev-parse', '--verify', '--quiet', 'MERGE_HEAD']),
  ]);
  await refuseWorkInSubmodules(checkout, user.checkout, submodules);
  // A submodule that merely lags behind its branch would otherwise take back the user's change to it.
  const edits = all
    .map((edit) => (submodules.includes(edit.path) ? { ...edit, isUnstaged: false } : edit))
    .filter((edit) => (edit.isStaged || edit.isUnstaged) && !isTickworks(checkout.path, edit));
  const repository = edits.find(({ path }) => path.endsWith('/'));
  if (repository) throw workInside(join(checkout.path, repository.path));

  const parents = merging === null ? [tip] : [tip, merging];
  const tree = await checkout.withScratchIndex(gitFolder, async (scratch) => {
    await scratch.stage(toStage(edits));
    return scratch.run(['write-tree']);
  });
  const isCommitted = merging === null && tree === (await checkout.run(['rev-parse', `${tip}^{tree}`]));
  const unmerged = edits.filter((edit) => edit.isUnmerged).map(({ path }) => path);
  return {
    tree,
    parents,
    trial: isCommitted ? tip : await makeTrialCommit(checkout, { tree, parents }),
    edits,
    unresolved: merging === null ? unmerged : await findUnresolved(agent, merging, tree, unmerged),
  };
}

/** The commit that is to hold the work. No branch moves yet. */
export async function sealWork({ checkout, tip }: Side, work: Work, agentName: string): Promise<string> {
  if (work.trial === tip) return tip;
  const message = work.parents.length > 1 ? `Resolve a merge for ${agentName}` : `Commit the work of ${agentName}`;
  return makeCommit(checkout, { tree: work.tree, parents: work.parents, message: `${message}\n` });
}

/** Puts the commit of `sealWork` on the agent's branch. Its files stay as they are. */
export async function keepWork(agent: Side, work: Work, commit: string): Promise<Side> {
  await agent.checkout.stage(toStage(work.edits));
  if (commit === agent.tip) return agent;
  await moveBranch(agent, commit);
  if (work.parents.length > 1) await agent.checkout.run(['merge', '--quit']);
  return { ...agent, tip: commit };
}

function toStage(edits: Edit[]): string[] {
  return edits.filter((edit) => edit.isUnstaged || edit.isUnmerged).map(({ path }) => path);
}

/** Control files and the sandbox's placeholders are nobody's work. */
function isTickworks(top: string, { path, isUntracked }: Edit): boolean {
  return isUntracked && (path.split('/').includes(CONTROL_FOLDER) || isPlaceholder(join(top, path)));
}

/** An agent may have no right to run git, so editing a file resolves it too, once its markers are gone. */
async function findUnresolved(agent: Side, merging: string, tree: string, unmerged: string[]): Promise<string[]> {
  const begun = await combine(agent.checkout, agent.tip, merging);
  const edited = new Set((await listDifferences(agent.checkout, begun.tree, tree)).map(({ path }) => path));
  return [...new Set([...begun.conflicts, ...unmerged])].filter(
    (path) => (unmerged.includes(path) && !edited.has(path)) || hasMarkers(join(agent.checkout.path, path)),
  );
}

function hasMarkers(file: string): boolean {
  const isFile = lstatSync(file, { throwIfNoEntry: false })?.isFile() === true;
  return isFile && CONFLICT_MARKER.test(readFileSync(file, 'latin1'));
}
