import type { ReactElement } from 'react';
import type { AgentStatus } from '../../../shared/status.ts';
import { attempt } from '../../state/api.ts';
import { useAgent } from '../../state/definitions.ts';
import { MergePanel } from './merge-panel.tsx';

interface MergeReviewedProps {
  status: AgentStatus;
  /** The last turn that the user is shown. */
  throughEntryId: number;
  className: string;
}

/** Merge as the end of a review, which also marks the changes as reviewed. Nothing for an agent without a worktree. */
export function MergeReviewed({ status, throughEntryId, className }: MergeReviewedProps): ReactElement | null {
  const { id: agentId } = status;
  if (!useAgent(status)?.definition.worktree) return null;
  return (
    <div className={className}>
      <MergePanel
        isBrief
        agentId={agentId}
        onMerged={() => attempt('changes.markReviewed', { agentId, throughEntryId })}
      />
    </div>
  );
}
