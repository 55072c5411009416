import { Cron } from 'croner';
import { z } from 'zod';
import { isMcpTool, mcpToolPrefix, OWN_SERVER } from '../mcp/tool-name.ts';
import { messageOf } from '../problem.ts';
import { ambiguityOf } from '../triggers/time-zone.ts';
import { durationSchema, filledTextSchema, nameSchema } from './fields.ts';

const MIN_INTERVAL_MS = 100;
const MAX_GLOB_LENGTH = 4096;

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

const globsSchema = z
  .array(filledTextSchema.max(MAX_GLOB_LENGTH).regex(/^\P{Cc}*$/u, 'holds a control character; write \\ as /'))
  .refine((globs) => globs.some((glob) => !glob.startsWith('!')), 'names no files; list a pattern such as "queue/**"');

/** Keyed by the property that tells the kinds apart. */
export const TRIGGER_SCHEMAS = {
  every: z.strictObject({
    every: durationSchema(MIN_INTERVAL_MS).describe('Due at the start, then this long after each tick ends.'),
    slowTo: durationSchema(MIN_INTERVAL_MS)
      .optional()
      .describe('While ticks find no work, the interval doubles up to this.'),
  }),
  cron: z.strictObject({
    cron: cronSchema.describe('Due on this schedule, such as "0 9 * * 1-5".'),
    timezone: timezoneSchema.optional().describe('Such as "Europe/Lisbon". By default, that of the computer.'),
  }),
  watch: z.strictObject({
    watch: globsSchema.describe('Due when a matching file is made or changed, as with ["queue/**", "!queue/done"].'),
  }),
  webhook: z.strictObject({
    webhook: z.boolean().describe('Due when a delivery arrives. `tickwork webhook AGENT` prints the address.'),
  }),
  after: z.strictObject({ after: nameSchema.describe('Due when a tick of the agent with this name has worked.') }),
};

export const triggerSchema = z.union(
  [TRIGGER_SCHEMAS.every, TRIGGER_SCHEMAS.cron, TRIGGER_SCHEMAS.watch, TRIGGER_SCHEMAS.webhook, TRIGGER_SCHEMAS.after],
  { error: 'a trigger has exactly one of "every", "cron", "watch", "webhook" and "after"' },
);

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

const patternSchema = z.string().superRefine((pattern, context) => {
  try {
    new RegExp(pattern);
  } catch (error) {
    context.addIssue(`${messageOf(error)}; write a JavaScript regular expression`);
  }
});

const gateToolSchema = z
  .string()
  .refine(
    (tool) => isMcpTool(tool) && !tool.startsWith(mcpToolPrefix(OWN_SERVER)),
    'write the full name of a tool in .mcp.json, such as "mcp__inbox__list_dms", or use "command"',
  );

const gateOptions = {
  pattern: patternSchema.optional().describe('Work means that this regular expression matches the output.'),
  changed: z.boolean().optional().describe('Work means that the result differs from the last one that was dealt with.'),
  timeout: durationSchema(1).optional().describe('After this long the tick fails. By default, 60 s.'),
};

export const gateSchema = z.union(
  [
    z.strictObject({
      tool: gateToolSchema.describe(
        'An MCP tool, such as "mcp__inbox__list_dms". Any result but nothing, [], {} or null means work.',
      ),
      arguments: z.record(z.string(), z.json()).default({}).describe('What the tool is called with.'),
      ...gateOptions,
    }),
    z.strictObject({
      command: filledTextSchema.describe('A shell command. Exit code 0 means work, and 1 means none.'),
      when: z.enum(['succeeds', 'fails']).optional().describe('With "fails", exit code 1 means work and 0 none.'),
      ...gateOptions,
    }),
  ],
  { error: 'a gate has exactly one of "tool" and "command"' },
);

export type Trigger = z.output<typeof triggerSchema>;
export type CronTrigger = z.output<typeof TRIGGER_SCHEMAS.cron>;
export type ActiveHours = z.output<typeof activeHoursSchema>;
export type Gate = z.output<typeof gateSchema>;
