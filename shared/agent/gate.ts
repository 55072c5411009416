import { z } from 'zod';
import { isMcpTool, mcpToolPrefix, OWN_SERVER } from '../mcp/tool-name.ts';
import { messageOf } from '../problem.ts';
import { durationSchema, filledTextSchema } from './fields.ts';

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

export type Gate = z.output<typeof gateSchema>;
