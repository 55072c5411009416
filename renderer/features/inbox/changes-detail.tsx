import type { ReactElement } from 'react';
import { counted } from '../../../shared/format.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { attempt } from '../../state/api.ts';
import { askToUndo, markReviewed, openChanges, useChanges } from '../../state/changes.ts';
import { useAgent } from '../../state/definitions.ts';
import { Button } from '../../ui/button.tsx';
import { Loading } from '../../ui/loading.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { CommitList } from '../changes/change-lists.tsx';
import { LineCounts } from '../changes/line-counts.tsx';
import { FilePath, StatusMark } from '../diff/file-name.tsx';
import { MergePanel } from '../merge/merge-panel.tsx';
import { DetailLayout } from './detail-layout.tsx';

const SCOPE = { kind: 'unreviewed' } as const;
/** The diff has them all. */
const FILES_SHOWN = 30;

export function ChangesDetail({ status }: { status: AgentStatus }): ReactElement {
  const { id: agentId } = status;
  const { value: changes, problem } = useChanges(agentId, SCOPE);
  const worktree = useAgent(status)?.definition.worktree ?? false;
  const { turns = [], files = [], commits = [] } = changes ?? {};
  const [first, last] = [turns[0], turns.at(-1)];

  const actions = first && last && (
    <>
      <Button variant={worktree ? 'plain' : 'primary'} data-key="o" onClick={() => openChanges(agentId, SCOPE)}>
        Open the diff
      </Button>
      <Button data-key="e" onClick={() => markReviewed(agentId, last.id)}>
        Mark as reviewed
      </Button>
      {files.length > 0 && (
        <Button data-key="u" onClick={() => askToUndo(agentId, { entryId: first.id, andLater: true })}>
          Undo all…
        </Button>
      )}
    </>
  );
  return (
    <DetailLayout actions={actions}>
      {problem && <ProblemNotice problem={problem} />}
      {!changes && !problem && <Loading what="the changes" />}
      {worktree && last && (
        <div className="border-b pb-2">
          <MergePanel
            agentId={agentId}
            onMerged={() => attempt('changes.markReviewed', { agentId, throughEntryId: last.id })}
          />
        </div>
      )}
      <ul>
        {files.slice(0, FILES_SHOWN).map((file) => (
          <li key={file.path} className="flex h-6 items-center gap-2">
            <StatusMark status={file.status} />
            <FilePath path={file.path} />
            {file.isUndone ? <span className="text-sm text-muted">undone</span> : <LineCounts {...file} />}
          </li>
        ))}
      </ul>
      {files.length > FILES_SHOWN && (
        <p className="text-muted">and {counted(files.length - FILES_SHOWN, 'more file')}</p>
      )}
      <CommitList commits={commits} />
    </DetailLayout>
  );
}
