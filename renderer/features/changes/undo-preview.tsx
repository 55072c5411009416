import type { ReactElement } from 'react';
import type { UndoConflict, UndoFile, UndoReport } from '../../../shared/api/changes.ts';
import { describeReach } from '../../../shared/change-words.ts';
import { counted } from '../../../shared/format.ts';
import { Notice } from '../../ui/notice.tsx';
import { FilePath } from '../diff/file-name.tsx';
import { CommitList, NotCoveredList, ShortList } from './change-lists.tsx';
import { NotPlainlyWritten } from './not-plainly-written.tsx';

const ACTION_WORDS: Record<UndoFile['action'], string> = {
  restore: 'Restore',
  delete: 'Delete',
  merge: 'Restore, and keep later edits',
  overwrite: 'Overwrite later edits',
};

export function UndoPreview({ report }: { report: UndoReport }): ReactElement {
  const { conflicts, commits, branch, notCovered, beyondReach } = report;
  // Those that need a look come first, since a long list is cut short.
  const files = report.files.toSorted((a, b) => Number(a.isPlainlyWritten) - Number(b.isPlainlyWritten));
  return (
    <div className="space-y-4">
      {conflicts.length > 0 && <Conflicts conflicts={conflicts} />}
      {files.length + conflicts.length === 0 && (
        <p className="text-muted">The files are already as they were before.</p>
      )}
      <ShortList
        title={counted(files.length, 'file')}
        hint={
          files[0]?.isPlainlyWritten === false
            ? 'The agent did not edit the marked ones directly. A script changed them, or you did while it worked.'
            : undefined
        }
        noun="file"
        items={files}
      >
        {({ path, action, isPlainlyWritten }) => (
          <>
            <FilePath path={path} />
            {!isPlainlyWritten && <NotPlainlyWritten />}
            <span className="min-w-12 shrink-0 text-right text-sm text-muted">{ACTION_WORDS[action]}</span>
          </>
        )}
      </ShortList>
      <CommitList
        commits={commits}
        hint={
          branch === null
            ? 'Your history stays as it is. The undo shows as changes that are not committed.'
            : `No commit is removed. A new one on ${branch} takes the changes back.`
        }
      />
      <NotCoveredList notCovered={notCovered} />
      <ShortList title="An undo cannot take back" noun="item" items={describeReach(beyondReach)}>
        {(text) => <span className="min-w-0 wrap-anywhere">{text}</span>}
      </ShortList>
    </div>
  );
}

function Conflicts({ conflicts }: { conflicts: UndoConflict[] }): ReactElement {
  return (
    <Notice>
      <ShortList
        title={`${counted(conflicts.length, 'file')} cannot simply be undone`}
        hint={
          conflicts.every(({ canForce }) => canForce)
            ? 'Overwriting drops the later changes to them. Redo brings those back.'
            : 'Put these right first, or undo the other files one by one.'
        }
        noun="file"
        items={conflicts}
      >
        {({ path, reason }) => (
          <span className="min-w-0">
            {path} <span className="text-muted">{reason}</span>
          </span>
        )}
      </ShortList>
    </Notice>
  );
}
