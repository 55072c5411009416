import { z } from 'zod';
import { ruleMistake } from './rule.ts';

export const VERDICTS = ['allow', 'ask', 'off'] as const;
export type Verdict = (typeof VERDICTS)[number];

const ruleListSchema = z
  .array(
    z.string().superRefine((rule, context) => {
      const mistake = ruleMistake(rule);
      if (mistake !== null) context.addIssue({ code: 'custom', message: mistake });
    }),
  )
  .default(() => []);

export const toolRulesSchema = z.strictObject({
  default: z.enum(VERDICTS).default('ask'),
  allow: ruleListSchema,
  ask: ruleListSchema,
  off: ruleListSchema,
  readOnly: ruleListSchema,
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
