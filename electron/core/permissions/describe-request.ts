import { z } from 'zod';
import type { Approval, Question } from '../../../shared/approval.ts';
import { oneLine } from '../../../shared/format.ts';
import { hunksBetween } from '../files/hunks.ts';
import { isEnvFile, maskHunks } from '../files/private-file.ts';
import { readTextFile } from '../files/read-text-file.ts';
import { textField, type ToolCall } from './call.ts';
import { programsOf } from './shell-disguises.ts';

export const QUESTION_TOOL = 'AskUserQuestion';

const MAX_PROGRAMS = 20;
const MAX_PROGRAM_LENGTH = 60;

const questionsSchema = z.array(
  z.object({
    question: z.string(),
    header: z.string().default(''),
    options: z.array(z.object({ label: z.string(), description: z.string().default('') })).default([]),
    multiSelect: z.boolean().default(false),
  }),
) satisfies z.ZodType<Question[]>;

export function questionsOf({ tool, input }: ToolCall): Question[] | undefined {
  return tool === QUESTION_TOOL ? (questionsSchema.safeParse(input.questions).data ?? []) : undefined;
}

export function programsIn({ tool, input }: ToolCall): Approval['programs'] {
  if (tool !== 'Bash') return undefined;
  const { names, mayStartOthers } = programsOf(textField(input, 'command'));
  const shown = names.slice(0, MAX_PROGRAMS).map((name) => oneLine(name, MAX_PROGRAM_LENGTH));
  if (mayStartOthers || names.length > MAX_PROGRAMS) return [...shown, '…'];
  return shown.length > 1 ? shown : undefined;
}

/** What the call would make of its file. Of a `.env` only the new lines show, since a person answers for those. */
export function editOf(call: ToolCall): Approval['edit'] {
  const edit = plainEditOf(call);
  return edit && isEnvFile(edit.path) ? { ...edit, hunks: maskHunks(edit.hunks, ' -') } : edit;
}

function plainEditOf({ tool, input }: ToolCall): Approval['edit'] {
  if (tool !== 'Edit' && tool !== 'Write') return undefined;
  const path = textField(input, 'file_path');
  const file = readTextFile(path);
  // A file that cannot be read must not look like a new one, so it gets no diff.
  if (tool === 'Write')
    return file.ok ? { path, hunks: hunksBetween(file.value ?? '', textField(input, 'content')) } : undefined;

  const [from, to] = [textField(input, 'old_string'), textField(input, 'new_string')];
  const before = file.ok && from !== '' && file.value?.includes(from) ? file.value : from;
  const after = input.replace_all === true ? before.replaceAll(from, () => to) : before.replace(from, () => to);
  return { path, hunks: hunksBetween(before, after) };
}
