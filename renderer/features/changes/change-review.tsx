import type { ReactElement } from 'react';
import type { ChangedFile, ChangeScope, ChangeSet } from '../../../shared/api/changes.ts';
import { askToUndo } from '../../state/changes.ts';
import type { Query } from '../../state/query.ts';
import { Loading } from '../../ui/loading.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { DiffView } from '../diff/diff-view.tsx';
import { CommitList, NotCoveredList } from './change-lists.tsx';

interface ChangeReviewProps {
  agentId: number;
  scope: ChangeScope;
  /** From `useChanges`, with the same scope. */
  changes: Query<ChangeSet>;
}

/** All of a set of changes: its files and their diffs, its commits, and what there is no copy of. */
export function ChangeReview({ agentId, scope, changes: { value, problem } }: ChangeReviewProps): ReactElement {
  if (problem) {
    return (
      <div className="p-4">
        <ProblemNotice problem={problem} />
      </div>
    );
  }
  if (!value) return <Loading what="the changes" />;
  const { turns, files, commits, notCovered } = value;
  const undoFile = ({ path, oldPath }: ChangedFile): void =>
    askToUndo(agentId, {
      entryId: turns[0]?.id,
      andLater: turns.length > 1,
      paths: oldPath === null ? [path] : [path, oldPath],
    });
  return (
    <DiffView agentId={agentId} scope={scope} files={files} onUndoFile={undoFile}>
      {commits.length + notCovered.length > 0 && (
        <div
          role="group"
          aria-label="Besides the files"
          tabIndex={0}
          className="max-h-[40%] shrink-0 space-y-2.5 overflow-y-auto border-t px-3 py-2.5 -outline-offset-2"
        >
          <CommitList commits={commits} />
          <NotCoveredList notCovered={notCovered} />
        </div>
      )}
    </DiffView>
  );
}
