import { Ban, Check, CircleDashed, Ellipsis, LoaderCircle, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { formatDuration } from '../../../shared/duration.ts';
import type { Refuser } from '../../../shared/events.ts';
import { counted } from '../../../shared/format.ts';
import { describeCall, revealHidden } from '../../../shared/timeline/describe-call.ts';
import { diffSize } from '../../../shared/timeline/diff-lines.ts';
import type { RowOf } from '../../../shared/timeline/rows.ts';
import type { Task } from '../../../shared/timeline/tasks.ts';
import { Badge } from '../../ui/badge.tsx';
import { Elapsed } from '../status/status-line.tsx';
import { CallDetail, CallPreview } from './call-detail.tsx';
import { Chevron, RowToggle } from './row-toggle.tsx';

export const REFUSALS: Record<Refuser, string> = {
  person: 'Denied by you',
  scope: 'Not allowed',
  timeout: 'No answer in time',
  claude: 'Refused by Claude Code',
};

const MARKS = {
  done: <Check role="img" aria-label="Done" size={14} className="shrink-0 text-muted" />,
  failed: <X role="img" aria-label="Failed" size={14} className="shrink-0 text-bad" />,
  denied: <Ban role="img" aria-label="Denied" size={14} className="shrink-0 text-warn" />,
  running: <LoaderCircle role="img" aria-label="Running" size={14} className="shrink-0 animate-spin text-accent" />,
  later: <Ellipsis role="img" aria-label="Goes on further down" size={14} className="shrink-0 text-muted" />,
  unfinished: <CircleDashed role="img" aria-label="No result" size={14} className="shrink-0 text-muted" />,
};

export function CallRow({
  row,
  folder,
  marks,
}: {
  row: RowOf<'call'>;
  folder: string;
  marks?: ReactNode;
}): ReactElement {
  const { call, result, decision, task, stepCount, isOpen } = row;
  const { name, gist } = row.tasks && !isOpen ? describeTasks(row.tasks) : describeCall(call, folder);
  const progress = progressOf(row);
  const startedAt = decision?.at ?? call.at;
  return (
    <>
      <RowToggle row={row}>
        {stepCount > 0 && progress === 'done' ? <Chevron isOpen={isOpen} /> : MARKS[progress]}
        <span className="max-w-1/2 shrink-0 truncate font-semibold">{name}</span>
        <span className="min-w-0 flex-1 truncate font-mono text-sm text-muted">
          {revealHidden(gist)}
          {result?.edit && ` ${diffSize(result.edit.hunks)}`}
          {stepCount > 0 && ` · ${counted(stepCount, 'step')}`}
        </span>
        {marks}
        {task && <Badge title={task.text}>{task.status}</Badge>}
        {decision?.type === 'approved' && <Badge>{decision.always ? 'Always allowed by you' : 'Allowed by you'}</Badge>}
        {decision?.type === 'denied' && <Badge tone="warn">{REFUSALS[decision.by]}</Badge>}
        <span className="text-muted tabular-nums empty:hidden">
          {progress === 'running' && <Elapsed since={startedAt} />}
          {result && progress !== 'denied' && formatDuration(Math.max(0, result.at - startedAt))}
        </span>
      </RowToggle>
      {isOpen ? <CallDetail row={row} /> : <CallPreview row={row} folder={folder} />}
    </>
  );
}

function describeTasks(tasks: Task[]): { name: string; gist: string } {
  return {
    name: 'Tasks',
    gist: `${tasks.filter(({ status }) => status === 'completed').length} of ${tasks.length} done`,
  };
}

function progressOf({ result, decision, isTurnOver, hasLaterEvents }: RowOf<'call'>): keyof typeof MARKS {
  if (decision?.type === 'denied') return 'denied';
  if (result) return result.isError ? 'failed' : 'done';
  if (hasLaterEvents) return 'later';
  return isTurnOver ? 'unfinished' : 'running';
}
