import { type ReactElement, useEffect, useRef, useState } from 'react';
import type { UndoReport } from '../../../shared/api/changes.ts';
import { counted } from '../../../shared/format.ts';
import type { Problem } from '../../../shared/problem.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { call } from '../../state/api.ts';
import { closeUndo, type UndoTarget } from '../../state/changes.ts';
import { useFleet } from '../../state/fleet.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { toast, toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Loading } from '../../ui/loading.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { UndoPreview } from './undo-preview.tsx';

/** Shows what an undo would do, and does it on Enter. */
export function UndoDialog({ agentId, target }: { agentId: number; target: UndoTarget }): ReactElement {
  const [isUndoing, setUndoing] = useState(false);
  const preview = useQuery('changes.previewUndo', { agentId, ...target }, usePushCount('changes', agentId));
  const isWorking = useFleet(({ agents }) => typeof agents.get(agentId)?.workingSince === 'number');
  const report = preview.value;
  const conflicts = report?.conflicts ?? [];
  const force = conflicts.length > 0;
  const canUndo =
    report !== undefined && report.files.length + conflicts.length > 0 && conflicts.every(({ canForce }) => canForce);

  const undoButton = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (canUndo && !force) undoButton.current?.focus();
  }, [canUndo, force]);

  async function undo(): Promise<void> {
    setUndoing(true);
    const undone = await call('changes.undo', { agentId, ...target, force });
    setUndoing(false);
    if (undone.ok && undone.value.isDone) {
      toast(`Undid the changes to ${counted(undone.value.files.length, 'file')}`);
      closeUndo(target);
      return;
    }
    // The person may have closed this while the undo waited.
    toastProblem(undone.ok ? CHANGED_MEANWHILE : undone.problem);
    preview.refresh();
  }

  return (
    <Dialog
      wide
      title={titleOf(target, report)}
      description="You can redo it afterwards. The agent is told at its next tick."
      onClose={() => closeUndo(target)}
      footer={
        <>
          {isWorking && (
            <p role="status" className="flex-1 text-sm text-muted">
              {isUndoing ? 'Waiting for the running tick to end…' : 'The undo will wait for the running tick to end.'}
            </p>
          )}
          <Button onClick={() => closeUndo(target)}>{isUndoing ? 'Close' : 'Cancel'}</Button>
          {/* With a key, so that the focus never stays on it as it turns into the one that overwrites. */}
          <Button
            key={String(force)}
            ref={undoButton}
            variant={force ? 'danger' : 'primary'}
            disabled={!canUndo}
            onClick={undo}
          >
            {force ? 'Overwrite and undo' : 'Undo'}
          </Button>
        </>
      }
    >
      {preview.problem && <ProblemNotice problem={preview.problem} />}
      {report ? <UndoPreview report={report} /> : !preview.problem && <Loading what="the files" />}
    </Dialog>
  );
}

const CHANGED_MEANWHILE: Problem = {
  code: 'undo',
  cause: 'Nothing was undone, because files changed after the preview.',
  remedy: 'Look at the preview again.',
};

function titleOf({ andLater, paths }: UndoTarget, report: UndoReport | undefined): string {
  const [first, ...later] = report?.turns ?? [];
  if (paths?.[0] !== undefined) return `Undo the changes to ${paths[0]}?`;
  if (!first) return 'Undo?';
  const name = turnName(first).toLowerCase();
  return andLater && later.length > 0
    ? `Undo ${name} and the ${later.length === 1 ? 'one' : later.length} after it?`
    : `Undo ${name}?`;
}
