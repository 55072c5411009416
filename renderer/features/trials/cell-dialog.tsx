import { type ReactElement, useState } from 'react';
import type { CellAddress, Trial, TrialColumn, TrialRow } from '../../../shared/api/trials.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Loading } from '../../ui/loading.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { DiffView } from '../diff/diff-view.tsx';
import { CellTimeline } from './cell-timeline.tsx';
import { columnName } from './column-name.ts';

const VIEWS = [
  { value: 'timeline', label: 'Timeline' },
  { value: 'changes', label: 'Changes' },
] as const;

interface CellDialogProps {
  trial: Trial;
  row: TrialRow;
  /** The one to begin with. */
  column: TrialColumn;
  folder: string;
  onClose: () => void;
}

export function CellDialog({ trial, row, column: first, folder, onClose }: CellDialogProps): ReactElement {
  const [column, setColumn] = useState(first);
  const [view, setView] = useState<'timeline' | 'changes'>('timeline');
  const address = { trialId: trial.id, tickId: row.tick.id, column };
  const calls = row.cells.find((cell) => cell.column === column)?.calls ?? [];
  const columns = trial.columns.map((value) => ({ value, label: columnName(value, trial) }));
  return (
    <Dialog
      fillsWindow
      title={`Tick ${String(row.tick.number)}: ${columnName(column, trial)}`}
      description={
        column === 'record' ? 'What this tick really did.' : 'Run in a copy. Nothing real was sent or changed.'
      }
      onClose={onClose}
    >
      <div className="flex shrink-0 gap-3 border-b px-5 pb-3">
        <Segmented label="Prompt" value={column} options={columns} onChange={setColumn} />
        <Segmented label="View" value={view} options={VIEWS} onChange={setView} />
      </div>
      {view === 'timeline' ? (
        <CellTimeline key={column} agentId={trial.agentId} address={address} calls={calls} folder={folder} />
      ) : (
        <CellChanges agentId={trial.agentId} address={address} />
      )}
    </Dialog>
  );
}

function CellChanges({ agentId, address }: { agentId: number; address: CellAddress }): ReactElement {
  const { value, problem } = useQuery('trials.changes', { agentId, ...address }, usePushCount('trial', agentId));
  if (problem) {
    return (
      <div className="p-4">
        <ProblemNotice problem={problem} />
      </div>
    );
  }
  return value ? <DiffView agentId={agentId} scope={address} files={value.files} /> : <Loading what="the changes" />;
}
