import { z } from 'zod';

export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;

const clockTimeSchema = z.string().regex(/^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/, 'write a time such as "08:00"');

export const activeHoursSchema = z.strictObject({
  from: clockTimeSchema.default('00:00').describe('When the hours begin.'),
  to: clockTimeSchema.default('24:00').describe('When they end, which may be past midnight.'),
  days: z
    .array(z.enum(WEEKDAYS))
    .min(1, 'empty; list a day such as "mon"')
    .default([...WEEKDAYS])
    .describe('The days on which they begin.'),
});

export type ActiveHours = z.output<typeof activeHoursSchema>;

/** Yesterday's window may run past midnight, and a weekly one that a clock change swallows is next open in two weeks. */
const DAY_OFFSETS = Array.from({ length: 16 }, (_, index) => index - 1);

/** In the computer's time zone. A window such as 22:00 to 06:00 belongs to the day on which it opens. */
export function isActiveAt(activeHours: ActiveHours | null, ms: number): boolean {
  return nextActiveAt(activeHours, ms) === ms;
}

/** `ms` itself when that is inside the hours, and otherwise when they next begin. */
export function nextActiveAt(activeHours: ActiveHours | null, ms: number): number {
  if (activeHours === null) return ms;
  const from = minuteOfDay(activeHours.from);
  const to = minuteOfDay(activeHours.to);
  const now = new Date(ms);
  const at = (dayOffset: number, minute: number): Date =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + dayOffset, 0, minute);

  for (const offset of DAY_OFFSETS) {
    const weekday = WEEKDAYS[(at(offset, 12 * 60).getDay() + 6) % 7];
    if (!activeHours.days.some((day) => day === weekday)) continue;
    const opensAt = Math.max(at(offset, from).getTime(), ms);
    if (opensAt < at(to > from ? offset : offset + 1, to).getTime()) return opensAt;
  }
  // Only 24:00 to 00:00 is left, which names no time at all and so restricts nothing.
  return ms;
}

/** `08:00 to 20:00, Mon, Tue`. */
export function describeActiveHours({ from, to, days }: ActiveHours): string {
  const listed = WEEKDAYS.filter((day) => days.includes(day)).map((day) => day.charAt(0).toUpperCase() + day.slice(1));
  return `${from} to ${to}, ${listed.length === WEEKDAYS.length ? 'every day' : listed.join(', ')}`;
}

function minuteOfDay(clockTime: string): number {
  const [hours = 0, minutes = 0] = clockTime.split(':').map(Number);
  return hours * 60 + minutes;
}
