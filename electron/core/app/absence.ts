import { z } from 'zod';
import { DAY_MS, MINUTE_MS } from '../../../shared/duration.ts';

/** A shorter pause is a glance at another window. */
const AWAY_AFTER_MS = 10 * MINUTE_MS;
/** For someone who has never opened the window. */
const FIRST_REPORT_MS = DAY_MS;

export const absenceSchema = z.object({
  lookedAt: z.number().nullable().default(null),
  /** When the absence began whose report is open. */
  since: z.number().nullable().default(null),
  isRead: z.boolean().default(false),
});

export type Absence = z.output<typeof absenceSchema>;

/** A new absence takes the place of a report that was read, and adds to one that was not. */
export function absenceAt(stored: Absence, now: number, wasClosed = false): Absence {
  const lookedAt = stored.lookedAt ?? now - FIRST_REPORT_MS;
  const isAway = wasClosed || now - lookedAt >= AWAY_AFTER_MS;
  const isUnread = stored.since !== null && !stored.isRead;
  return isAway && !isUnread ? { lookedAt, since: lookedAt, isRead: false } : stored;
}
