import { formatDuration } from '../../../shared/duration.ts';
import { counted, formatClock, formatUsd } from '../../../shared/format.ts';
import { type Entry, NOTE_TONES, type NoteCode, type Outcome, QUIET_REASONS } from '../../../shared/ledger.ts';
import { formatDay, isSameDay } from '../../../shared/timeline/times.ts';
import { print, type Tone } from '../terminal.ts';
import { eventLine, type Line } from './event-lines.ts';
import type { Printer } from './printer.ts';

const OUTCOME_TONES: Record<Outcome, Tone> = {
  missed: 'warning',
  skipped: 'faint',
  interrupted: 'warning',
  failed: 'error',
  blocked: 'warning',
  worked: 'good',
  idle: 'plain',
};

const TURN_NAMES = { message: 'Message', compact: 'Compaction', background: 'Background turn', note: 'Note' };

export interface TextPrinter extends Printer {
  /** A line of the command's own, in the same columns. */
  remark: (line: Line) => void;
}

/** For people. `label` tells the agents apart where there are several. */
export function textPrinter(label: string): TextPrinter {
  let lastAt = Date.now();

  function write(at: number, { text, tone }: Line, indent = ''): void {
    if (!isSameDay(at, lastAt)) print(formatDay(at, Date.now()), 'strong');
    lastAt = at;
    const lead = [new Date(at).toTimeString().slice(0, 8), label].filter(Boolean).join('  ');
    // Every further line is marked as such, so that no text can pass for a line of Tickwork's.
    for (const [index, line] of text.trimEnd().split('\n').entries()) {
      print(`${lead}  ${indent}${index > 0 ? '│ ' : ''}${line}`, tone);
    }
  }

  return {
    remark: (line) => write(Date.now(), line),
    began: (entry) => {
      const trigger = entry.trigger === null ? '' : ` (${entry.trigger})`;
      write(entry.startedAt, { text: `${nameOf(entry)} began${trigger}`, tone: 'strong' });
    },
    event: (event) => {
      const line = eventLine(event);
      if (line) write(event.at, line, 'parentId' in event ? '    ' : '  ');
    },
    ended: (entry) => write(entry.endedAt ?? entry.startedAt, endLine(entry)),
    quiet: ({ count, from, to, reasonCode }) => {
      const text = `${counted(count, 'tick')} skipped since ${formatClock(from)}: ${QUIET_REASONS[reasonCode]}`;
      write(to, { text, tone: 'faint' });
    },
  };
}

function endLine(entry: Entry): Line {
  const { outcome, reason, reasonCode, startedAt, endedAt, costUsd } = entry;
  if (outcome === null) return { text: reason ?? '', tone: NOTE_TONES[reasonCode as NoteCode] };
  const reachedModel = outcome !== 'missed' && outcome !== 'skipped';
  const took = formatDuration(Math.max(0, (endedAt ?? startedAt) - startedAt));
  const cost = entry.kind === 'background' && costUsd === 0 ? '' : `, about ${formatUsd(costUsd)}`;
  const figures = reachedModel ? ` (${took}${cost})` : '';
  return { text: `${nameOf(entry)} ${outcome}${figures}: ${reason ?? ''}`, tone: OUTCOME_TONES[outcome] };
}

function nameOf({ kind, number }: Entry): string {
  return kind === 'tick' ? `Tick ${String(number)}` : TURN_NAMES[kind];
}
