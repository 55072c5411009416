import { z } from 'zod';
import { agentParams, answering, waitingParams } from './method.ts';

/** Paths are from the top of the repository. */
export interface MergedFile {
  path: string;
  status: 'added' | 'changed' | 'deleted';
}

export interface MergeOutlook {
  /** The agent's. */
  branch: string;
  /** The one that the user has checked out. */
  userBranch: string;
  /** What changes in the checkout that receives the work. */
  files: MergedFile[];
  /** Both branches changed these, in ways that do not combine. */
  conflicts: string[];
  /** These would be overwritten: edits that are not committed, and files that git does not track. */
  overlaps: string[];
}

export type MergeTask = 'merge' | 'squash' | 'update' | 'resolve' | 'pull-request';

/** What a merge would do now. */
export interface MergeStatus extends MergeOutlook {
  /** Commits that only the agent's branch has, and that only the user's has. Merge commits do not count. */
  ahead: number;
  behind: number;
  /** Files in the worktree. */
  uncommitted: number;
  /** `gh` is installed, and the repository has a remote. */
  canOpenPullRequest: boolean;
  /** A merge was cut off while it wrote the user's files. Merging again finishes it. */
  isCutOff: boolean;
  /** What runs, or waits for a turn to end. */
  task: MergeTask | null;
}

export interface MergeReport extends MergeOutlook {
  /** False where there are conflicts or overlaps. Then nothing has changed. */
  isDone: boolean;
  /** The new tip of the branch that received the work. Null where it stayed. */
  commit: string | null;
  /** What is left for the user to do, in sentences. */
  warnings: string[];
}

/** All but `merge.status` wait for a running turn. A `triggers` push says that one has begun or ended. */
export const mergeMethods = {
  'merge.status': answering<MergeStatus>()(agentParams),
  /** Into the user's branch. */
  'merge.run': answering<MergeReport>()(waitingParams.extend({ squash: z.boolean().default(false) })),
  /** The user's branch into the agent's. */
  'merge.update': answering<MergeReport>()(waitingParams),
  /** Begins that merge in the worktree, and sends the agent a message that names these files. */
  'merge.askToResolve': answering<{ files: string[] }>()(waitingParams),
  /** Pushes the agent's branch. An open pull request of that branch is used again. */
  'merge.openPullRequest': answering<{ url: string }>()(waitingParams),
};
