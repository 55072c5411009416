import type { ReactElement } from 'react';
import { formatDuration } from '../../../shared/duration.ts';
import { formatCount } from '../../../shared/format.ts';
import { type Entry, totalTokens } from '../../../shared/ledger.ts';
import { withoutMarks } from '../../../shared/timeline/cut-text.ts';
import type { RowOf } from '../../../shared/timeline/rows.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { TRIGGER_KINDS } from '../../../shared/triggers/kinds.ts';
import { useToday } from '../../state/clock.ts';
import { useTimeline } from '../../state/timeline.ts';
import { Badge } from '../../ui/badge.tsx';
import { Output } from '../../ui/output.tsx';
import { TONE_TEXT } from '../../ui/tone.ts';
import { withCode, withQuotes } from '../../ui/with-code.tsx';
import { TurnChanges } from '../changes/turn-changes.tsx';
import { CheckBadge } from '../checks/check-badge.tsx';
import { lookOf } from '../status/outcome-looks.ts';
import { formatEstimate } from '../status/spend-meter.tsx';
import { Elapsed } from '../status/status-line.tsx';
import { RowToggle } from './row-toggle.tsx';
import { TurnMenu } from './turn-menu.tsx';

export function HeadRow({ row }: { row: RowOf<'head'> }): ReactElement {
  const { entry, isOpen, needsUser } = row;
  const { startedAt, endedAt, costUsd, summary, reason } = entry;
  const today = useToday();
  const isLanding = useTimeline(({ landing }) => landing.entryId === entry.id && landing.rowKey === undefined);
  const { label, tone } = needsUser ? ({ label: 'Needs you', tone: 'warn' } as const) : lookOf(entry);
  return (
    <div
      className={`flex items-center hover:bg-hover/40 *:first:hover:bg-[#0000] ${isLanding ? 'animate-landing' : ''}`}
    >
      <RowToggle row={row}>
        <span className={`flex ${isOpen ? '' : 'min-w-14'}`}>
          <Badge tone={tone} title={reason ?? undefined}>
            {label}
          </Badge>
        </span>
        <time className="font-semibold tabular-nums" title={new Date(startedAt).toLocaleString()}>
          {formatMoment(startedAt, today)}
        </time>
        <span className="min-w-0 flex-1 truncate text-muted">
          {turnName(entry)}
          {isOpen ? (
            turnDetails(entry)
          ) : (
            <span className="ml-2 text-ink">
              {summary === null ? row.isLast && withQuotes(reason ?? '') : withoutMarks(summary)}
            </span>
          )}
        </span>
        <span
          className="text-muted tabular-nums"
          title={`Estimated cost of ${formatCount(totalTokens(entry.tokens))} tokens`}
        >
          {endedAt === null ? <Elapsed since={startedAt} /> : formatDuration(endedAt - startedAt)}
          {costUsd > 0 && ` · ${formatEstimate(costUsd)}`}
        </span>
      </RowToggle>
      <CheckBadge entry={entry} />
      <TurnChanges entry={entry} />
      <TurnMenu entry={entry} />
    </div>
  );
}

/** Why the turn ended. */
export function EndingRow({ entry }: { entry: Entry }): ReactElement {
  const { reason, reasonCode, tokens, sessionId } = entry;
  const showsAll = useTimeline(({ view }) => view.density === 'everything');
  const { label, tone } = lookOf(entry);
  const facts = [
    `${formatCount(tokens.input)} tokens in, ${formatCount(tokens.output)} out`,
    `${formatCount(tokens.cacheRead)} read from the cache, ${formatCount(tokens.cacheWrite)} written`,
    ...(sessionId === null ? [] : [`conversation ${sessionId.slice(0, 8)}`]),
    ...(reasonCode === null ? [] : [reasonCode]),
  ];
  const [sentence = label, ...detail] = reason?.split('\n') ?? [];
  return (
    <div className="px-3.5 py-2">
      <p className={`wrap-anywhere ${tone === 'good' ? '' : TONE_TEXT[tone]}`}>{withCode(sentence)}</p>
      {detail.length > 0 && <Output text={detail.join('\n')} firstLines={4} />}
      {showsAll && <p className="text-sm text-muted">{facts.join(' · ')}</p>}
    </div>
  );
}

function turnDetails({ trigger, promptVersion }: Entry): string {
  const woken = trigger === null ? '' : ` · ${trigger === 'wake' ? 'woken' : TRIGGER_KINDS[trigger].cause}`;
  return promptVersion === null ? woken : `${woken} · prompt v${String(promptVersion)}`;
}
