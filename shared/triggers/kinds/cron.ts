import { Cron } from 'croner';
import { z } from 'zod';
import { messageOf } from '../../problem.ts';
import type { KindOfTrigger } from '../kind.ts';
import { ambiguityOf } from '../time-zone.ts';

const timezoneSchema = z.string().superRefine((timeZone, context) => {
  const ambiguity = ambiguityOf(timeZone);
  if (ambiguity !== null) {
    context.addIssue(ambiguity);
    return;
  }
  try {
    new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    context.addIssue(`${JSON.stringify(timeZone)} is not a time zone; use a name such as "Europe/Lisbon"`);
  }
});

const cronSchema = z.string().superRefine((pattern, context) => {
  const help = 'write five fields, such as "0 9 * * 1-5"';
  try {
    if (new Cron(pattern).nextRun() === null) context.addIssue(`${JSON.stringify(pattern)} never comes due; ${help}`);
  } catch (error) {
    context.addIssue(`${JSON.stringify(pattern)} is not a cron schedule (${messageOf(error)}); ${help}`);
  }
});

const schema = z.strictObject({
  cron: cronSchema.describe('Due on this schedule, such as "0 9 * * 1-5".'),
  timezone: timezoneSchema.optional().describe('Such as "Europe/Lisbon". By default, that of the computer.'),
});

export const cronKind: KindOfTrigger<typeof schema> = {
  schema,
  cause: 'schedule',
  summarize: ({ cron }) => `cron ${cron}`,
};
