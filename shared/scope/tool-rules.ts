import { z } from 'zod';
import { ruleMistake } from './rule.ts';

export const VERDICTS = ['allow', 'ask', 'off'] as const;
export type Verdict = (typeof VERDICTS)[number];

const ruleListSchema = z
  .array(
    z
      .string()
      .superRefine((rule, context) => {
        const mistake = ruleMistake(rule);
        if (mistake !== null) context.addIssue({ code: 'custom', message: mistake });
      })
      .meta({
        examples: ['Read', 'Edit(docs/**)', 'Bash(git diff *)', 'WebFetch(domain:example.com)', 'mcp__SERVER__*'],
      }),
  )
  .default(() => []);

export const toolRulesSchema = z.strictObject({
  default: z.enum(VERDICTS).default('ask').describe('For a call that no rule matches.'),
  allow: ruleListSchema.describe('Calls that run unasked.'),
  ask: ruleListSchema.describe('Calls that wait for your answer.'),
  off: ruleListSchema.describe('Calls that are refused.'),
  readOnly: ruleListSchema.describe(
    'Calls that do not count as work, so that a tick with only these is idle. This allows nothing.',
  ),
});

export type ToolRules = z.infer<typeof toolRulesSchema>;

/** What an agent file without `tools` means: it may read inside its folder, and asks for the rest. */
export const DEFAULT_TOOL_RULES: ToolRules = {
  default: 'ask',
  allow: ['Read', 'Glob', 'Grep'],
  ask: [],
  off: [],
  readOnly: [],
};
