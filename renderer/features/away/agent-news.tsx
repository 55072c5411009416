import { type ReactElement, useState } from 'react';
import type { AgentReport } from '../../../shared/api/report.ts';
import { formatCount } from '../../../shared/format.ts';
import { headlineOf, partsOf, type ReportPart } from '../../../shared/report-words.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { openAgent, openEntry } from '../../state/navigation.ts';
import { ESTIMATE_HINT, formatEstimate } from '../status/spend-meter.tsx';

const LOOKS: Record<ReportPart['id'], { colour: string; linesAtFirst: number }> = {
  work: { colour: 'text-good', linesAtFirst: 3 },
  files: { colour: 'text-muted', linesAtFirst: 2 },
  failures: { colour: 'text-bad', linesAtFirst: 1 },
  denials: { colour: 'text-warn', linesAtFirst: 2 },
  gaps: { colour: 'text-muted', linesAtFirst: 2 },
};

export function AgentNews({ report }: { report: AgentReport }): ReactElement {
  const { agentId, name, costUsd } = report;
  const parts = partsOf(report);
  return (
    <article aria-label={name} className="flex gap-4 px-3.5 py-2.5">
      <div className="w-36 shrink-0 xl:w-54">
        <button
          className="block max-w-full truncate rounded-sm font-semibold hover:underline"
          onClick={() => openAgent(agentId)}
        >
          {name}
        </button>
        <p className="text-sm text-muted">{headlineOf(report)}</p>
        <p className="text-sm text-muted" title={ESTIMATE_HINT}>
          {costUsd > 0 ? `Spent ${formatEstimate(costUsd)}` : 'Spent nothing'}
        </p>
      </div>
      <div className="min-w-0 flex-1 space-y-1">
        {parts.length === 0 && <p className="text-muted">It looked, and found no work.</p>}
        {parts.map((part) => (
          <Part key={part.id} agentId={agentId} part={part} />
        ))}
      </div>
    </article>
  );
}

function Part({ agentId, part: { id, label, lines, hasMore } }: { agentId: number; part: ReportPart }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const today = useToday();
  const { colour, linesAtFirst } = LOOKS[id];
  // A line that says "1 more" would take the room of the one that it hides.
  const shown = isOpen || lines.length <= linesAtFirst + 1 ? lines : lines.slice(0, linesAtFirst);
  const more = 'rounded-sm px-1.5 text-sm/5 text-accent hover:underline';
  return (
    <div role="group" aria-label={label} className="flex gap-1">
      <span className={`w-15 shrink-0 text-sm/5 font-medium ${colour}`}>{label}</span>
      <div className="min-w-0 flex-1">
        {shown.map(({ entryId, seq, number, at, text }) => (
          <button
            key={seq ?? entryId}
            title={text}
            className="flex w-full gap-4 rounded-sm px-1.5 text-left hover:bg-hover"
            onClick={() => openEntry(agentId, entryId)}
          >
            <span className={`flex-1 truncate ${id === 'files' ? 'font-mono text-sm/5' : ''}`}>{text}</span>
            <span className="text-sm/5 whitespace-nowrap text-muted tabular-nums">
              {number !== null && `Tick ${String(number)} · `}
              {formatMoment(at, today)}
            </span>
          </button>
        ))}
        {shown.length < lines.length ? (
          <button className={more} onClick={() => setOpen(true)}>
            {hasMore ? 'More' : `${formatCount(lines.length - shown.length)} more`}
          </button>
        ) : (
          hasMore && (
            <button className={more} onClick={() => openEntry(agentId, lines.at(-1)?.entryId ?? 0)}>
              Earlier ones, in the timeline
            </button>
          )
        )}
      </div>
    </div>
  );
}
