import { z } from 'zod';
import { durationSchema, filledTextSchema } from './fields.ts';

export const ON_BREAK = ['tell', 'undo', 'hold'] as const;
export type OnBreak = (typeof ON_BREAK)[number];

const timeoutSchema = durationSchema(1).default('10m').describe('After this long it is ended, and counts as not run.');

export const checkSchema = z.strictObject({
  command: filledTextSchema.describe('A shell command, such as "npm test". Exit code 0 is a pass.'),
  timeout: timeoutSchema,
  onBreak: z
    .enum(ON_BREAK)
    .optional()
    .describe('What follows a tick that turns passing into failing. By default "undo" in a worktree, else "tell".'),
});

export const untilSchema = z.strictObject({
  command: filledTextSchema.describe('A shell command. Exit code 0 means that the agent is done.'),
  timeout: timeoutSchema,
});

export type Check = z.output<typeof checkSchema>;
export type Until = z.output<typeof untilSchema>;

/** In the user's own folder, an undo that nobody asked for could take their edits with it. */
export function defaultOnBreak(isInWorktree: boolean): OnBreak {
  return isInWorktree ? 'undo' : 'tell';
}
