import { type ReactElement, useState } from 'react';
import type { AgentReport } from '../../../shared/api/report.ts';
import { formatCount } from '../../../shared/format.ts';
import { headlineOf, partsOf, type ReportPart } from '../../../shared/report-words.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { openEntry } from '../../state/navigation.ts';
import { withQuotes } from '../../ui/with-code.tsx';

const COLOURS: Record<ReportPart['id'], string> = {
  messages: 'text-warn',
  work: 'text-good',
  files: 'text-muted',
  checks: 'text-muted',
  failures: 'text-bad',
  denials: 'text-warn',
  gaps: 'text-muted',
};

export function AgentNews({ report }: { report: AgentReport }): ReactElement {
  return (
    <div className="space-y-0.5 pr-2 pb-2.5 pl-6.75">
      <p className="text-sm text-muted">{headlineOf(report)}</p>
      {partsOf(report).map((part) => (
        <Part key={part.id} agentId={report.agentId} part={part} />
      ))}
    </div>
  );
}

/** Its latest line, which opens to all of them. */
function Part({ agentId, part: { id, label, lines, hasMore } }: { agentId: number; part: ReportPart }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const today = useToday();
  const link = 'rounded-sm text-sm/5 whitespace-nowrap text-accent hover:underline';
  return (
    <div role="group" aria-label={label} className="flex items-start gap-1">
      <span className={`w-15 shrink-0 text-sm/5 font-medium ${COLOURS[id]}`}>{label}</span>
      <div className={`min-w-0 flex-1 ${isOpen ? 'pb-2' : ''}`}>
        {(isOpen ? lines : lines.slice(0, 1)).map(({ entryId, seq, number, at, text }) => (
          <button
            key={seq ?? entryId}
            title={text}
            className="flex w-full gap-4 rounded-sm px-1.5 text-left hover:bg-hover"
            onClick={() => openEntry(agentId, entryId, seq ?? undefined)}
          >
            <span
              className={`min-w-0 flex-1 ${isOpen ? 'wrap-anywhere' : 'truncate'} ${id === 'files' ? 'font-mono text-sm/5' : ''}`}
            >
              {id === 'files' ? text : withQuotes(text)}
            </span>
            <span className="text-sm/5 whitespace-nowrap text-muted tabular-nums">
              {number !== null && <span className="max-lg:hidden">Tick {formatCount(number)} · </span>}
              {formatMoment(at, today)}
            </span>
          </button>
        ))}
        {isOpen && hasMore && (
          <button className={`px-1.5 ${link}`} onClick={() => openEntry(agentId, lines.at(-1)?.entryId ?? 0)}>
            Earlier ones, in the timeline
          </button>
        )}
      </div>
      <div className="flex w-16 shrink-0 justify-end">
        {lines.length > 1 && (
          <button aria-expanded={isOpen} className={link} onClick={() => setOpen(!isOpen)}>
            {isOpen ? 'Fewer' : `${formatCount(lines.length - 1)}${hasMore ? '+' : ''} more`}
          </button>
        )}
      </div>
    </div>
  );
}
