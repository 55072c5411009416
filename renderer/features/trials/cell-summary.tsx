import type { ReactElement, ReactNode } from 'react';
import type { TrialCell } from '../../../shared/api/trials.ts';
import { changedWords } from '../../../shared/diff/changed-words.ts';
import { formatDuration } from '../../../shared/duration.ts';
import { counted } from '../../../shared/format.ts';
import { withoutMarks } from '../../../shared/timeline/cut-text.ts';
import { describeCall, revealHidden } from '../../../shared/timeline/describe-call.ts';
import { doubtsOf, sendsOf } from '../../../shared/trial-words.ts';
import { Badge } from '../../ui/badge.tsx';
import { LineCounts } from '../changes/line-counts.tsx';
import { CheckResultBadge } from '../checks/check-badge.tsx';
import { OUTCOME_LOOKS } from '../status/outcome-looks.ts';
import { formatEstimate } from '../status/spend-meter.tsx';

const SHOWN_SENDS = 3;

interface CellSummaryProps {
  cell: TrialCell;
  /** What the tick really did. Words that it did not send are marked. */
  record: TrialCell;
  folder: string;
}

export function CellSummary({ cell, record, folder }: CellSummaryProps): ReactElement {
  const { column, state, outcome, reason, summary, changes } = cell;
  if (state === 'waiting') return <p className="text-muted">Waiting</p>;
  if (outcome === 'skipped') return <p className="text-muted">Not run</p>;

  const { label, tone } = OUTCOME_LOOKS[outcome ?? 'running'];
  const isRecord = column === 'record';
  const sends = sendsOf(cell).map((call) => describeCall(call, folder));
  const reallySent = sendsOf(record).map((call) => revealHidden(describeCall(call, folder).gist));
  const hasTrouble = outcome === 'failed' || outcome === 'blocked' || outcome === 'interrupted';
  return (
    <div className="space-y-1 text-sm wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-1.5 gap-y-1">
        <Badge tone={tone}>{cell.doing ?? label}</Badge>
        <CheckResultBadge check={cell.check} />
        <span className="text-muted tabular-nums">{figuresOf(cell)}</span>
      </p>
      {sends.slice(0, SHOWN_SENDS).map(({ name, gist }, index) => (
        <p key={index} className="line-clamp-8">
          <span className="text-muted">{isRecord ? 'Sent' : 'Would send'}</span>{' '}
          <span className="font-semibold">{name}</span> {withNewWordsMarked(revealHidden(gist), reallySent)}
        </p>
      ))}
      {sends.length > SHOWN_SENDS && <p className="text-muted">and {sends.length - SHOWN_SENDS} more</p>}
      {changes && changes.files > 0 && (
        <p>
          <span className="text-muted">{isRecord ? 'Changed' : 'Would change'}</span> {counted(changes.files, 'file')}{' '}
          <LineCounts {...changes} />
        </p>
      )}
      <p className="line-clamp-2 text-muted empty:hidden">{hasTrouble ? reason : withoutMarks(summary ?? '')}</p>
      <p className="text-warn empty:hidden">{doubtsOf(cell).join(' · ')}</p>
    </div>
  );
}

function figuresOf({ costUsd, durationMs, calls }: TrialCell): string {
  const totals = durationMs === null ? [] : [formatEstimate(costUsd), formatDuration(durationMs)];
  return [...totals, counted(calls.length, 'call')].join(' · ');
}

function withNewWordsMarked(text: string, counterparts: string[]): ReactNode[] {
  const edges = [0, ...changedWords(text, counterparts).flat()];
  return edges.map((from, index) => {
    const piece = text.slice(from, edges[index + 1]);
    return index % 2 === 0 ? (
      piece
    ) : (
      <ins key={from} className="rounded-xs bg-accent/15 underline-offset-3">
        {piece}
      </ins>
    );
  });
}
