import type { z } from 'zod';
import { explainIssues } from './explain-issues.ts';
import { fail, ok, type Result } from './problem.ts';

const MAX_MISTAKES_SHOWN = 5;

export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): Result<z.output<Schema>> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return ok(parsed.data);
  const mistakes = explainIssues(schema, parsed.error.issues).slice(0, MAX_MISTAKES_SHOWN);
  return fail('bad-input', mistakes.map(({ message }) => `${message}.`).join('\n'), 'Correct it and try again.');
}
