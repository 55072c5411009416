import { MINUTE_MS } from '../../../shared/duration.ts';
import { formatClock } from '../../../shared/format.ts';

const QUARTER_MS = 15 * MINUTE_MS;

export type RangeName = 'hour' | 'today' | 'week';

interface Range {
  label: string;
  /** What one bar of its chart covers. */
  step: string;
  /** Where each bar begins, and where the last ends. */
  edges: (nowMs: number) => number[];
  nameOf: (edgeMs: number) => string;
}

export const RANGES: Record<RangeName, Range> = {
  hour: {
    label: 'Hour',
    step: 'quarter of an hour',
    edges: (nowMs) => [-3, -2, -1, 0, 1].map((quarters) => nowMs - (nowMs % QUARTER_MS) + quarters * QUARTER_MS),
    nameOf: formatClock,
  },
  today: {
    label: 'Today',
    step: 'hour',
    edges: (nowMs) => Array.from({ length: 25 }, (_, hour) => new Date(nowMs).setHours(hour, 0, 0, 0)),
    nameOf: formatClock,
  },
  week: {
    label: 'Week',
    step: 'day',
    edges: (nowMs) => Array.from({ length: 8 }, (_, day) => new Date(nowMs).setHours((day - 6) * 24, 0, 0, 0)),
    nameOf: (edgeMs) => new Date(edgeMs).toLocaleDateString('en-GB', { weekday: 'short', day: 'numeric' }),
  },
};
