import { z } from 'zod';
import { DAY_MS, type Duration, formatDuration, parseDuration, SECOND_MS } from '../duration.ts';

/** Longer than anyone means, and short enough that every date derived from it is valid. */
const MAX_DURATION_MS = 366 * DAY_MS;
export const MAX_NAME_LENGTH = 80;
const MAX_PROMPT_LENGTH = 200_000;
const DURATION_HELP = 'write a duration such as "500ms", "90s", "5m" or "1h30m", or a number of seconds';

/** For editors alone, which cannot run `parseDuration`. It lets an unknown unit through. */
const durationTextSchema = z.string().meta({
  pattern: String.raw`^\s*(\d+(\.\d+)?\s*|(\d+(\.\d+)?\s*[A-Za-z]+\s*)+)$`,
  examples: ['30s', '5m', '1h30m'],
});

export function durationSchema(minMs: number): z.ZodType<Duration, Duration> {
  const seconds = z.number().meta({ minimum: minMs / SECOND_MS, maximum: MAX_DURATION_MS / SECOND_MS });
  return z.union([durationTextSchema, seconds], { error: DURATION_HELP }).superRefine((value, context) => {
    const ms = parseDuration(value);
    const shown = JSON.stringify(value);
    if (ms === null) context.addIssue(`${shown} is not a duration; ${DURATION_HELP}`);
    else if (ms < minMs) context.addIssue(`${shown} is too short; the least is ${formatDuration(minMs)}`);
    else if (ms > MAX_DURATION_MS) context.addIssue(`${shown} is too long; the most is a year`);
  });
}

export const nameSchema = z
  .string()
  .trim()
  .normalize()
  .min(1, 'the name is empty; give the agent a name')
  .max(MAX_NAME_LENGTH, `the name is too long; use at most ${String(MAX_NAME_LENGTH)} characters`)
  .regex(/^\P{Cc}*$/u, 'the name holds a line break or a control character; remove it');

export const promptSchema = z
  .string({ error: (issue) => (issue.input === undefined ? 'missing; say what the agent should do' : undefined) })
  .max(MAX_PROMPT_LENGTH, { error: () => `too long; use at most ${MAX_PROMPT_LENGTH.toLocaleString('en')} characters` })
  .refine((text) => text.trim() !== '', 'empty; say what the agent should do')
  .meta({ minLength: 1 });

export const filledTextSchema = z
  .string()
  .refine((text) => text.trim() !== '', 'empty; give a value')
  .meta({ minLength: 1 });
