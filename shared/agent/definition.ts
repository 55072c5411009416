import { z } from 'zod';
import { agentForm } from '../form-fields.ts';
import { sandboxSchema } from '../sandbox/rules.ts';
import { DEFAULT_TOOL_RULES, toolRulesSchema } from '../scope/tool-rules.ts';
import { activeHoursSchema } from '../triggers/active-hours.ts';
import { triggerSchema } from '../triggers/trigger.ts';
import { checkSchema, untilSchema } from './check.ts';
import { durationSchema, filledTextSchema, nameSchema, promptSchema } from './fields.ts';
import { gateSchema } from './gate.ts';

export const CLEAR_POLICIES = ['on-request', 'every-tick', 'never'] as const;

const LIFTED = 'null lifts this limit.';

export const limitsSchema = z.strictObject({
  usdPerDay: z
    .number()
    .nonnegative()
    .nullable()
    .default(10)
    .describe(`Estimated dollars, until local midnight. ${LIFTED}`)
    .register(agentForm, { group: 'limits', label: 'Dollars a day' }),
  usdPerTick: z
    .number()
    .positive()
    .nullable()
    .default(null)
    .describe('Estimated dollars in one tick, subagents included.')
    .register(agentForm, { group: 'limits', label: 'Dollars a tick' }),
  ticksPerHour: z
    .int()
    .positive()
    .nullable()
    .default(360)
    .describe(`Ticks that reach the model, in a sliding hour. ${LIFTED}`)
    .register(agentForm, { group: 'limits', label: 'Ticks an hour' }),
  turnsPerTick: z
    .int()
    .positive()
    .nullable()
    .default(null)
    .describe('Model replies in one tick, those of subagents and workflows included.')
    .register(agentForm, { group: 'limits', label: 'Model replies a tick' }),
  repeats: z
    .int()
    .min(2)
    .nullable()
    .default(10)
    .describe(`The same call with the same result, or a short cycle of them, in one tick. ${LIFTED}`)
    .register(agentForm, { group: 'limits', label: 'Repeats of a call' }),
  ticksWithoutProgress: z
    .int()
    .positive()
    .nullable()
    .default(5)
    .describe(`Ticks in a row that get nowhere, while "until" fails or the gate finds the same work. ${LIFTED}`)
    .register(agentForm, { group: 'limits', label: 'Ticks without progress' }),
  tickTimeout: durationSchema(1)
    .nullable()
    .default('30m')
    .describe(`The length of a tick, less any wait for you. ${LIFTED}`)
    .register(agentForm, { group: 'limits', label: 'Longest tick', placeholder: 'No limit' }),
  silence: durationSchema(1)
    .nullable()
    .default('6m')
    .describe(`Time with no output. Keep it above 30 s, the heartbeat of a running command. ${LIFTED}`)
    .register(agentForm, { group: 'limits', label: 'Longest silence', placeholder: 'No limit' }),
  approvalWait: durationSchema(0)
    .nullable()
    .default('10m')
    .describe(`How long a call waits for your answer before it is denied. ${LIFTED}`)
    .register(agentForm, {
      group: 'limits',
      label: 'Wait for your approval',
      placeholder: 'No limit',
      hint: 'After this, the call is denied.',
    }),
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

/**
 * An agent as it is stored: named, with an absolute folder and every default filled in. A text, number, duration,
 * boolean or choice, here or under `limits`, gets its field in the window by being registered with `agentForm`.
 */
export const definitionSchema = z.strictObject({
  name: nameSchema,
  folder: filledTextSchema,
  worktree: z
    .union([z.boolean(), z.strictObject({ setup: setupSchema })], {
      error: 'write true, false or { "setup": "npm ci" }',
    })
    .default(false)
    .describe('Work in a git worktree, on a branch of its own.'),
  snapshots: z
    .boolean()
    .default(true)
    .describe('Take a snapshot of the folder around each tick, so that it has a diff and can be undone.')
    .register(agentForm, { group: 'environment', label: 'Keep snapshots, for diffs and undo' }),
  prompt: promptSchema,
  promptFile: filledTextSchema
    .nullable()
    .default(null)
    .describe('A file in the folder that holds the prompt. It wins over "prompt".'),
  openingPrompt: promptSchema
    .nullable()
    .default(null)
    .describe('Added to the first tick of each conversation.')
    .register(agentForm, {
      group: 'conversation',
      label: 'Opening prompt',
      rows: 2,
      placeholder: '',
      hint: 'Added to the first tick of each conversation.',
    }),
  triggers: z
    .array(triggerSchema)
    .default([{ every: '60s' }])
    .describe('What makes a tick due. [] means only when woken.'),
  activeHours: activeHoursSchema.nullable().default(null).describe("When it may tick, in the computer's time zone."),
  gate: gateSchema
    .nullable()
    .default(null)
    .describe('A check for work, without the model. A tick with none is skipped.'),
  check: checkSchema.nullable().default(null).describe('A command that judges each tick that changes a file.'),
  until: untilSchema.nullable().default(null).describe('A command that ends the loop once it passes.'),
  clear: z
    .enum(CLEAR_POLICIES)
    .default('on-request')
    .describe('When the conversation is cleared. "on-request" means when the agent asks, as by task_done.')
    .register(agentForm, {
      group: 'conversation',
      label: 'Clear the conversation',
      choices: { 'on-request': 'When the agent asks', 'every-tick': 'After every tick', never: 'Never' },
    }),
  clearAtTokens: z
    .int()
    .positive()
    .nullable()
    .default(100_000)
    .describe('Clear between ticks once the context is this large.')
    .register(agentForm, { group: 'conversation', label: 'Also clear at (tokens)' }),
  tools: toolRulesSchema
    .default(DEFAULT_TOOL_RULES)
    .describe('What it may call. The most specific rule wins. This replaces the default as a whole.'),
  sandbox: sandboxSchema
    .default(true)
    .describe('Confines its commands to its folder. false turns that off, and an object opens more.'),
  optionalServers: z.array(z.string()).default([]).describe('Servers of .mcp.json that it can tick without.'),
  limits: limitsSchema.prefault({}).describe('Limits on money and time. Each that is left out keeps its default.'),
  model: modelSchema.describe('Such as "sonnet". null leaves the choice to Claude Code.').register(agentForm, {
    group: 'conversation',
    label: 'Model',
    placeholder: 'Claude Code’s default',
    hint: 'Such as sonnet, opus or haiku.',
  }),
  fallbackModel: modelSchema
    .describe('Used for a tick while the model is overloaded or not available.')
    .register(agentForm, {
      group: 'conversation',
      label: 'Fallback',
      hint: 'Takes over while the first is overloaded.',
    }),
  keepWarm: durationSchema(0)
    .nullable()
    .default('15m')
    .describe('Release the process after this long without a tick that reached the model. null keeps it.')
    .register(agentForm, {
      group: 'conversation',
      label: 'Park after',
      placeholder: 'Never',
      hint: 'Ends an idle process, to free its memory. The conversation stays.',
    }),
  notifications: z
    .boolean()
    .default(true)
    .describe('Tell the desktop and your phone of its approvals, holds and news.'),
  envFile: filledTextSchema
    .nullable()
    .default(null)
    .describe('Such as ".env", relative to the folder. It feeds the process, gates and ${VAR} in .mcp.json.')
    .register(agentForm, {
      group: 'environment',
      label: 'Env file',
      wide: true,
      hint: 'Such as .env. It is read each time the agent’s process starts.',
    }),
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
