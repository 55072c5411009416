import { Cron } from 'croner';
import cronstrue from 'cronstrue';
import type { TriggerOf } from './trigger.ts';

export type CronTrigger = TriggerOf<'cron'>;

/**
 * The first time after `afterMs`, in the trigger's time zone or else the computer's. A fixed time that a clock
 * change skips comes due at the change, and one that it repeats comes due once.
 */
export function nextCronAt(trigger: CronTrigger, afterMs: number): number | null {
  return nextCronTimes(trigger, afterMs, 1)[0] ?? null;
}

export function nextCronTimes({ cron, timezone }: CronTrigger, afterMs: number, count: number): number[] {
  return new Cron(cron, { timezone }).nextRuns(count, new Date(afterMs)).map((date) => date.getTime());
}

/** `At 09:00, Monday through Friday (Europe/Lisbon)`. */
export function describeCron({ cron, timezone }: CronTrigger): string {
  const zone = timezone === undefined ? '' : ` (${timezone})`;
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true }) + zone;
  } catch {
    // The scheduler knows a few forms that have no wording.
    return `On the schedule ${cron}${zone}`;
  }
}
