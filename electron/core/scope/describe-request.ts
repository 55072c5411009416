import { z } from 'zod';
import type { Approval, Question } from '../../../shared/approval.ts';
import { textField, type ToolCall } from './call.ts';
import { hunksBetween } from './hunks.ts';
import { readTextFile } from './read-text-file.ts';

export const QUESTION_TOOL = 'AskUserQuestion';

const questionsSchema = z.array(
  z.object({
    question: z.string(),
    header: z.string().default(''),
    options: z.array(z.object({ label: z.string(), description: z.string().default('') })).default([]),
    multiSelect: z.boolean().default(false),
  }),
) satisfies z.ZodType<Question[]>;

/** What a person needs beside the raw input: the diff of an edit, or the questions. */
export function describeRequest({ tool, input }: ToolCall): Pick<Approval, 'edit' | 'questions'> {
  if (tool === QUESTION_TOOL) return { questions: questionsSchema.safeParse(input.questions).data ?? [] };
  if (tool !== 'Edit' && tool !== 'Write') return {};

  const path = textField(input, 'file_path');
  const file = readTextFile(path);
  // A file that cannot be read must not look like a new one, so it gets no diff.
  if (tool === 'Write')
    return file.ok ? { edit: { path, hunks: hunksBetween(file.value ?? '', textField(input, 'content')) } } : {};

  const [from, to] = [textField(input, 'old_string'), textField(input, 'new_string')];
  const before = file.ok && from !== '' && file.value?.includes(from) ? file.value : from;
  const after = input.replace_all === true ? before.replaceAll(from, () => to) : before.replace(from, () => to);
  return { edit: { path, hunks: hunksBetween(before, after) } };
}
