import {
  CalendarX,
  CircleAlert,
  CircleCheck,
  Eraser,
  Info,
  type LucideIcon,
  Moon,
  Pause,
  Play,
  RotateCw,
  SkipForward,
  Square,
  TriangleAlert,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { QuietItem } from '../../../shared/api/timeline.ts';
import { counted, formatClock, formatCount } from '../../../shared/format.ts';
import { type Entry, NOTE_TONES, type NoteCode, QUIET_REASONS } from '../../../shared/ledger.ts';
import type { RowOf } from '../../../shared/timeline/rows.ts';
import { formatMoment, isSameDay } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { useQuery } from '../../state/query.ts';
import { toggleRow, useTimeline } from '../../state/timeline.ts';
import { Output } from '../../ui/output.tsx';
import { Chevron } from './row-toggle.tsx';

/** A weekend of quiet ticks would otherwise put thousands of times on the page. */
const MAX_TIMES_LISTED = 200;

const NOTE_ICONS: Partial<Record<NoteCode, LucideIcon>> = {
  started: Play,
  released: Play,
  paused: Pause,
  stopped: Square,
  restarted: RotateCw,
  resumed: RotateCw,
  cleared: Eraser,
  parked: Moon,
  done: CircleCheck,
};
const NOTE_LOOKS = {
  plain: { Icon: Info, colour: '' },
  warning: { Icon: TriangleAlert, colour: 'text-warn' },
  error: { Icon: CircleAlert, colour: 'text-bad' },
};

export function LineRow({ entry }: { entry: Entry }): ReactElement {
  const today = useToday();
  const { Icon, colour, lead } = lineLook(entry);
  const [sentence, ...detail] = (entry.reason ?? '').split('\n');
  return (
    <div className="flex gap-2 px-3.75 py-1 text-muted">
      <Icon size={13} className={`mx-px mt-[3.5px] shrink-0 ${colour}`} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        {lead}
        {sentence}
        {detail.length > 0 && <Output text={detail.join('\n')} firstLines={4} />}
      </div>
      <time className="shrink-0 tabular-nums" title={new Date(entry.startedAt).toLocaleString()}>
        {formatMoment(entry.startedAt, today)}
      </time>
    </div>
  );
}

function lineLook({ kind, outcome, reasonCode, count, number }: Entry): {
  Icon: LucideIcon;
  colour: string;
  lead: string;
} {
  if (outcome === 'missed') return { Icon: CalendarX, colour: '', lead: `${counted(count, 'tick')} missed · ` };
  if (kind !== 'note') {
    return {
      Icon: SkipForward,
      colour: '',
      lead: number === null ? 'Skipped · ' : `Tick ${formatCount(number)} skipped · `,
    };
  }
  const code = reasonCode as NoteCode;
  const { Icon, colour } = NOTE_LOOKS[NOTE_TONES[code]];
  return { Icon: NOTE_ICONS[code] ?? Icon, colour, lead: '' };
}

export function QuietRow({ row }: { row: RowOf<'quiet'> }): ReactElement {
  const { count, from, to, reasonCode } = row.item;
  const today = useToday();
  const end = isSameDay(from, to) ? formatClock(to) : formatMoment(to, today);
  const span = formatMoment(from, today) + (formatClock(from) === end ? '' : ` to ${end}`);
  return (
    <div className="text-muted">
      <button
        aria-expanded={row.isOpen}
        className="flex w-full items-center gap-2 rounded-md px-3.75 py-1 text-left -outline-offset-2 hover:text-ink"
        onClick={() => {
          toggleRow(row.key);
        }}
      >
        <Chevron isOpen={row.isOpen} />
        <span className="truncate">
          {counted(count, 'quiet tick')}, {span} · {QUIET_REASONS[reasonCode].toLowerCase()} · no model call
        </span>
      </button>
      {row.isOpen && <QuietTimes item={row.item} />}
    </div>
  );
}

function QuietTimes({ item: { firstId, count } }: { item: QuietItem }): ReactElement {
  const agentId = useTimeline((timeline) => timeline.agentId ?? 0);
  const limit = Math.min(count, MAX_TIMES_LISTED);
  const ticks = useQuery('ticks.list', { agentId, afterId: firstId - 1, limit: MAX_TIMES_LISTED }, limit).value ?? [];
  return (
    <p className="flex flex-wrap gap-x-3 pr-4 pb-1.5 pl-9.25 text-sm tabular-nums">
      {ticks.slice(0, limit).map(({ id, number, startedAt, reason }) => (
        <time key={id} title={`Tick ${formatCount(number ?? 0)}: ${reason ?? ''}`}>
          {new Date(startedAt).toLocaleTimeString('en-GB')}
        </time>
      ))}
      {count > limit && <span>and {formatCount(count - limit)} more</span>}
    </p>
  );
}
