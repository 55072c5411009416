import { DAY_MS, SECOND_MS } from '../duration.ts';
import { formatClock } from '../format.ts';

/** Within this, a weekday alone names one day. */
const WEEKDAY_SPAN_MS = 6 * DAY_MS;
// `toLocaleDateString` builds a formatter at each call, and one that is kept would stay in its first time zone.
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');

/** `2:14`, or `1:05:00`. */
export function formatCountdown(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / SECOND_MS));
  const pad = (amount: number): string => String(amount).padStart(2, '0');
  const minutes = Math.floor(seconds / 60);
  const lead = minutes < 60 ? String(minutes) : `${String(Math.floor(minutes / 60))}:${pad(minutes % 60)}`;
  return `${lead}:${pad(seconds % 60)}`;
}

export function isSameDay(aMs: number, bMs: number): boolean {
  return new Date(aMs).toDateString() === new Date(bMs).toDateString();
}

/** `Today`, `Monday`, `2 March`, `2 March 2024`. */
export function formatDay(ms: number, nowMs: number): string {
  if (isSameDay(ms, nowMs)) return 'Today';
  const date = new Date(ms);
  if (Math.abs(nowMs - ms) < WEEKDAY_SPAN_MS) return WEEKDAYS[date.getDay()] ?? '';
  const day = `${date.getDate()} ${MONTHS[date.getMonth()] ?? ''}`;
  return date.getFullYear() === new Date(nowMs).getFullYear() ? day : `${day} ${date.getFullYear()}`;
}

/** `09:41` today, and otherwise `Monday 09:41`. */
export function formatMoment(ms: number, nowMs: number): string {
  return isSameDay(ms, nowMs) ? formatClock(ms) : `${formatDay(ms, nowMs)} ${formatClock(ms)}`;
}
