import { z } from 'zod';
import { DEFAULT_TOOL_RULES, toolRulesSchema } from '../scope/tool-rules.ts';
import { durationSchema, filledTextSchema, nameSchema, promptSchema } from './fields.ts';
import { activeHoursSchema, gateSchema, triggerSchema } from './triggers.ts';

export const CLEAR_POLICIES = ['on-request', 'every-tick', 'never'] as const;

const limitsSchema = z.strictObject({
  usdPerDay: z.number().nonnegative().nullable().default(10),
  usdPerTick: z.number().positive().nullable().default(null),
  turnsPerTick: z.int().positive().nullable().default(null),
  ticksPerHour: z.int().positive().nullable().default(360),
  tickTimeout: durationSchema(1).nullable().default('30m'),
  silence: durationSchema(1).nullable().default('6m'),
  approvalWait: durationSchema(0).nullable().default('10m'),
});

const envValueSchema = z
  .union([z.string(), z.number(), z.boolean()], { error: 'write the value as a string' })
  .transform(String)
  .refine((value) => !value.includes('\0'), 'holds a NUL character; remove it');

/** An agent as it is stored: named, with an absolute folder and every default filled in. */
export const definitionSchema = z.strictObject({
  name: nameSchema,
  folder: filledTextSchema,
  worktree: z
    .union([z.boolean(), z.strictObject({ setup: filledTextSchema.optional() })], {
      error: 'write true, false or { "setup": "npm ci" }',
    })
    .default(false),
  prompt: promptSchema,
  /** A file in the folder that `prompt` follows. */
  promptFile: filledTextSchema.nullable().default(null),
  /** Added to the first tick of each conversation. */
  openingPrompt: promptSchema.nullable().default(null),
  triggers: z.array(triggerSchema).default([{ every: '60s' }]),
  activeHours: activeHoursSchema.nullable().default(null),
  gate: gateSchema.nullable().default(null),
  clear: z.enum(CLEAR_POLICIES).default('on-request'),
  clearAtTokens: z.int().positive().nullable().default(100_000),
  tools: toolRulesSchema.default(DEFAULT_TOOL_RULES),
  optionalServers: z.array(z.string()).default([]),
  limits: limitsSchema.prefault({}),
  keepWarm: durationSchema(0).nullable().default('15m'),
  model: z
    .string()
    .regex(/^[^\s-]\S*$/, 'write a model name such as "sonnet"')
    .nullable()
    .default(null),
  /** Whether the desktop tells of its approvals, holds and `notify` calls. */
  notifications: z.boolean().default(true),
  envFile: filledTextSchema.nullable().default(null),
  env: z.record(z.string().regex(/^[^=\0]+$/, 'not a variable name'), envValueSchema).default({}),
});

/** The JSON form for import and the command line: the name and the folder follow from where the file is. */
export const agentFileSchema = definitionSchema
  .extend({
    $schema: z.string().optional(),
    name: nameSchema.optional(),
    folder: filledTextSchema.default('.'),
    prompt: promptSchema.optional(),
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
