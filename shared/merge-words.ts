import type { MergeReport } from './api/merge.ts';
import { counted } from './format.ts';
import type { Problem } from './problem.ts';

export const CUT_OFF: Problem = {
  code: 'merge-cut-off',
  cause: 'A merge was cut off, and your checkout may have only some of its files.',
  remedy: 'Merge again to finish it.',
};

const SHORT_HASH_LENGTH = 7;

export function describeMerge({ branch, userBranch, files, commit }: MergeReport): string {
  if (commit === null) return `${userBranch} has all the work of ${branch} already`;
  return `Merged ${branch} into ${userBranch} as ${commit.slice(0, SHORT_HASH_LENGTH)}: ${counted(files.length, 'file')}`;
}

export function describeUpdate({ branch, userBranch, files, commit }: MergeReport): string {
  if (commit === null) return `${branch} has all of ${userBranch} already`;
  return `Updated ${branch} from ${userBranch}: ${counted(files.length, 'file')}`;
}
