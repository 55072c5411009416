import type { ReactElement } from 'react';
import { counted } from '../../../shared/format.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { withoutMarks } from '../../../shared/timeline/cut-text.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { askToUndo, markReviewed, openChanges, useChanges } from '../../state/changes.ts';
import { useAgent } from '../../state/definitions.ts';
import { Button } from '../../ui/button.tsx';
import { Loading } from '../../ui/loading.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { CommitList } from '../changes/change-lists.tsx';
import { LineCounts } from '../changes/line-counts.tsx';
import { CheckBadge } from '../checks/check-badge.tsx';
import { FilePath, StatusMark } from '../diff/file-name.tsx';
import { MergeReviewed } from '../merge/merge-reviewed.tsx';
import { DetailLayout } from './detail-layout.tsx';
import { useTurn } from './use-turn.ts';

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
          Undo…
        </Button>
      )}
    </>
  );
  return (
    <DetailLayout actions={actions}>
      {problem && <ProblemNotice problem={problem} />}
      {!changes && !problem && <Loading what="the changes" />}
      {last && <MergeReviewed status={status} throughEntryId={last.id} className="border-b pb-2" />}
      {last && <LastTurn agentId={agentId} entryId={last.id} />}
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

/** What the agent says that it did, and whether its check agrees. */
function LastTurn({ agentId, entryId }: { agentId: number; entryId: number }): ReactElement | null {
  const entry = useTurn(agentId, entryId)?.entry;
  if (!entry) return null;
  return (
    <div className="flex items-start gap-2">
      <p className="line-clamp-3 flex-1">
        <span className="text-muted">{turnName(entry)}:</span> {withoutMarks(entry.summary ?? entry.reason ?? '')}
      </p>
      <CheckBadge entry={entry} />
    </div>
  );
}
