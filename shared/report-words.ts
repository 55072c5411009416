import type { ChangedFile } from './api/changes.ts';
import type { AgentReport, CountedMention, Gap, Mention } from './api/report.ts';
import { DOUBT } from './checks.ts';
import { formatDuration } from './duration.ts';
import { counted, formatCount, formatUsd } from './format.ts';
import { REPORTED_OUTCOMES } from './ledger.ts';
import { withoutMarks } from './timeline/cut-text.ts';

/** One line of an agent's report, as both the window and the command line give it. */
export interface ReportLine extends Mention {
  seq?: number;
}

export interface ReportPart {
  id: 'messages' | 'work' | 'files' | 'checks' | 'failures' | 'denials' | 'gaps';
  label: string;
  lines: ReportLine[];
  hasMore: boolean;
}

export function partsOf({ messages, work, files, checks, failures, denials, gaps }: AgentReport): ReportPart[] {
  const times = (line: ReportLine & { count: number }): ReportLine =>
    line.count > 1 ? { ...line, text: `${line.text} ×${formatCount(line.count)}` } : line;
  const lasting = (gap: Gap): ReportLine =>
    gap.cause === 'held' ? { ...gap, text: `Held for ${formatDuration(gap.ms)}: ${gap.text}` } : gap;
  const parts: ReportPart[] = [
    { id: 'messages', label: 'Told you', lines: messages.items.map(times), hasMore: messages.hasMore },
    {
      id: 'work',
      label: 'Did',
      lines: work.items.map((line) => ({ ...line, text: withoutMarks(line.text) })),
      hasMore: work.hasMore,
    },
    { id: 'files', label: 'Changed', lines: files.items.map(times), hasMore: files.hasMore },
    { id: 'checks', label: 'Checks', lines: doubtsFirst(checks.items).map(times), hasMore: checks.hasMore },
    { id: 'failures', label: 'Failed', lines: failures.items, hasMore: failures.hasMore },
    { id: 'denials', label: 'Denied', lines: denials.items.map(times), hasMore: denials.hasMore },
    { id: 'gaps', label: 'Waited', lines: gaps.items.map(lasting), hasMore: gaps.hasMore },
  ];
  return parts.filter(({ lines }) => lines.length > 0);
}

/** The window shows only a part's first line until it is opened. */
function doubtsFirst(lines: CountedMention[]): CountedMention[] {
  return lines.toSorted((a, b) => Number(b.text.includes(DOUBT)) - Number(a.text.includes(DOUBT)));
}

/** `12 worked · 1 failed · held 40 min`. */
export function headlineOf({ ticks, notifyingTicks, gaps, trialUsd }: AgentReport): string {
  const shown = { ...ticks, idle: ticks.idle - notifyingTicks };
  const counts = REPORTED_OUTCOMES.filter((outcome) => shown[outcome] > 0).map(
    (outcome) => `${formatCount(shown[outcome])} ${outcome}`,
  );
  if (notifyingTicks > 0) counts.push(`${formatCount(notifyingTicks)} sent a message`);
  const waits = [...Map.groupBy(gaps.items, ({ cause }) => cause)].map(([cause, some]) => {
    const ms = some.reduce((sum, gap) => sum + gap.ms, 0);
    return `${cause} ${gaps.hasMore ? 'at least ' : ''}${formatDuration(ms)}`;
  });
  return [...counts, ...waits, ...(trialUsd > 0 ? [`${formatUsd(trialUsd)} in trials`] : [])].join(' · ');
}

/** `3 files +12 −4`, of those that still stand. Null where nothing changed. */
export function describeChanges(files: ChangedFile[]): string | null {
  if (files.length === 0) return null;
  const standing = files.filter(({ isUndone }) => !isUndone);
  if (standing.length === 0) return `${counted(files.length, 'file')} undone`;
  const sum = (side: 'added' | 'removed'): string => formatCount(standing.reduce((all, file) => all + file[side], 0));
  return `${counted(standing.length, 'file')} +${sum('added')} −${sum('removed')}`;
}
