import { z } from 'zod';
import { DEFAULT_TOOL_RULES, toolRulesSchema } from '../scope/tool-rules.ts';
import { activeHoursSchema } from '../triggers/active-hours.ts';
import { triggerSchema } from '../triggers/trigger.ts';
import { durationSchema, filledTextSchema, nameSchema, promptSchema } from './fields.ts';
import { gateSchema } from './gate.ts';

export const CLEAR_POLICIES = ['on-request', 'every-tick', 'never'] as const;

const LIFTED = 'null lifts this limit.';

const limitsSchema = z.strictObject({
  usdPerDay: z
    .number()
    .nonnegative()
    .nullable()
    .default(10)
    .describe(`Estimated dollars, until local midnight. ${LIFTED}`),
  usdPerTick: z
    .number()
    .positive()
    .nullable()
    .default(null)
    .describe('Estimated dollars in one tick, subagents included.'),
  turnsPerTick: z
    .int()
    .positive()
    .nullable()
    .default(null)
    .describe('Model replies in one tick, not counting those of subagents.'),
  ticksPerHour: z
    .int()
    .positive()
    .nullable()
    .default(360)
    .describe(`Ticks that reach the model, in a sliding hour. ${LIFTED}`),
  tickTimeout: durationSchema(1)
    .nullable()
    .default('30m')
    .describe(`The length of a tick, less any wait for you. ${LIFTED}`),
  silence: durationSchema(1)
    .nullable()
    .default('6m')
    .describe(`Time with no output. Keep it above 30 s, the heartbeat of a running command. ${LIFTED}`),
  approvalWait: durationSchema(0)
    .nullable()
    .default('10m')
    .describe(`How long a call waits for your answer before it is denied. ${LIFTED}`),
});

const envValueSchema = z
  .union([z.string(), z.number(), z.boolean()], { error: 'write the value as a string' })
  .transform(String)
  .refine((value) => !value.includes('\0'), 'holds a NUL character; remove it');

const modelSchema = z
  .string()
  .regex(/^[^\s-]\S*$/, 'write a model name such as "sonnet"')
  .nullable()
  .default(null);

const setupSchema = filledTextSchema
  .optional()
  .describe('A command that is run once in the new worktree, such as "npm ci".');

/** An agent as it is stored: named, with an absolute folder and every default filled in. */
export const definitionSchema = z.strictObject({
  name: nameSchema,
  folder: filledTextSchema,
  worktree: z
    .union([z.boolean(), z.strictObject({ setup: setupSchema })], {
      error: 'write true, false or { "setup": "npm ci" }',
    })
    .default(false)
    .describe('Work in a git worktree, on a branch of its own.'),
  prompt: promptSchema,
  promptFile: filledTextSchema
    .nullable()
    .default(null)
    .describe('A file in the folder that holds the prompt. It wins over "prompt".'),
  openingPrompt: promptSchema.nullable().default(null).describe('Added to the first tick of each conversation.'),
  triggers: z
    .array(triggerSchema)
    .default([{ every: '60s' }])
    .describe('What makes a tick due. [] means only when woken.'),
  activeHours: activeHoursSchema.nullable().default(null).describe("When it may tick, in the computer's time zone."),
  gate: gateSchema
    .nullable()
    .default(null)
    .describe('A check for work, without the model. A tick with none is skipped.'),
  clear: z
    .enum(CLEAR_POLICIES)
    .default('on-request')
    .describe('When the conversation is cleared. "on-request" means when the agent asks, as by task_done.'),
  clearAtTokens: z
    .int()
    .positive()
    .nullable()
    .default(100_000)
    .describe('Clear between ticks once the context is this large.'),
  tools: toolRulesSchema
    .default(DEFAULT_TOOL_RULES)
    .describe('What it may call. The most specific rule wins. This replaces the default as a whole.'),
  optionalServers: z.array(z.string()).default([]).describe('Servers of .mcp.json that it can tick without.'),
  limits: limitsSchema.prefault({}).describe('Limits on money and time. Each that is left out keeps its default.'),
  keepWarm: durationSchema(0)
    .nullable()
    .default('15m')
    .describe('Release the process after this long without a tick that reached the model. null keeps it.'),
  model: modelSchema.describe('Such as "sonnet". null leaves the choice to Claude Code.'),
  fallbackModel: modelSchema.describe('Used for a tick while the model is overloaded or not available.'),
  notifications: z.boolean().default(true).describe('Tell the desktop of its approvals, holds and notify calls.'),
  envFile: filledTextSchema
    .nullable()
    .default(null)
    .describe('Such as ".env", relative to the folder. It feeds the process, gates and ${VAR} in .mcp.json.'),
  env: z
    .record(z.string().regex(/^[^=\0]+$/, 'not a variable name'), envValueSchema)
    .default({})
    .meta({ description: 'Environment variables, which win over "envFile".', default: {} }),
});

/** The JSON form for import and the command line: the name and the folder follow from where the file is. */
export const agentFileSchema = definitionSchema
  .extend({
    $schema: z.string().optional().describe('Where an editor finds this schema. Tickwork ignores it.'),
    name: nameSchema.optional().describe("Unique among your agents. By default, the folder's name."),
    folder: filledTextSchema.default('.').describe('Where it works, relative to this file. ~ is your home folder.'),
    prompt: promptSchema.optional().describe('Sent at each tick. It may be a /command.'),
  })
  .refine(({ prompt, promptFile }) => prompt !== undefined || Boolean(promptFile), {
    path: ['prompt'],
    error: 'missing; say what the agent should do, or name a file in "promptFile"',
    // Beside any other mistake, since a misspelt key is the usual reason.
    when: () => true,
  });

export type AgentDefinition = z.output<typeof definitionSchema>;
export type AgentInput = z.input<typeof definitionSchema>;
export type AgentFile = z.output<typeof agentFileSchema>;

export interface Agent {
  id: number;
  definition: AgentDefinition;
  promptVersion: number;
}
