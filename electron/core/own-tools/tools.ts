import { z } from 'zod';
import type { Result } from '../../../shared/problem.ts';
import { MAX_NOTES_LENGTH } from '../../../shared/triggers/limits.ts';

/** What the supervisor does for each tool. */
export interface OwnToolHandlers {
  taskDone: (summary: string) => void;
  notify: (message: string) => void;
  saveNotes: (notes: string) => Result<unknown>;
  /** Null when the running tick has no such event. */
  readEvent: (id: number, offset: number) => string | null;
}

export interface ToolAnswer {
  text: string;
  isError?: true;
}

export interface OwnTool {
  description: string;
  input: z.ZodType;
  readOnly: boolean;
  call: (input: unknown, handlers: OwnToolHandlers) => ToolAnswer;
}

/** A summary and a message are read in a list or a notification. */
const MAX_MESSAGE_LENGTH = 2000;
const messageSchema = z.string().trim().min(1).max(MAX_MESSAGE_LENGTH);

export const OWN_TOOLS = new Map<string, OwnTool>([
  [
    'task_done',
    tool({
      description:
        'Call once when you have finished a piece of work, and not when there was nothing to do. ' +
        'Your conversation may be cleared after this turn, so save what you will need with save_notes.',
      input: z.object({ summary: messageSchema.describe('What you did, in a sentence or two.') }),
      readOnly: false,
      run: ({ summary }, { taskDone }) => {
        taskDone(summary);
        return { text: 'Recorded.' };
      },
    }),
  ],
  [
    'notify',
    tool({
      description:
        'Tell the user something that should not wait. It may go to their phone, so quote no secrets or file contents. It does not wait for an answer.',
      input: z.object({ message: messageSchema }),
      readOnly: false,
      run: ({ message }, { notify }) => {
        notify(message);
        return { text: 'Sent.' };
      },
    }),
  ],
  [
    'save_notes',
    tool({
      description: 'Replace your notes. They outlast this conversation and are shown to you at the start of the next.',
      input: z.object({ notes: z.string().max(MAX_NOTES_LENGTH).describe('All that you want to keep.') }),
      readOnly: false,
      run: ({ notes }, { saveNotes }) => {
        const saved = saveNotes(notes);
        return saved.ok ? { text: 'Saved.' } : { text: `Not saved. ${saved.problem.cause}`, isError: true };
      },
    }),
  ],
  [
    'read_event',
    tool({
      description: 'Read on in an event of this tick that was too long to show whole.',
      input: z.object({ id: z.int(), offset: z.int().nonnegative().default(0) }),
      readOnly: true,
      run: ({ id, offset }, { readEvent }) => {
        const text = readEvent(id, offset);
        return text === null ? { text: `This tick has no event ${String(id)}.`, isError: true } : { text };
      },
    }),
  ],
]);

function tool<Input extends z.ZodType>({
  run,
  ...described
}: Omit<OwnTool, 'call'> & {
  input: Input;
  run: (input: z.output<Input>, handlers: OwnToolHandlers) => ToolAnswer;
}): OwnTool {
  return {
    ...described,
    call: (input, handlers) => {
      const parsed = described.input.safeParse(input);
      return parsed.success ? run(parsed.data, handlers) : { text: z.prettifyError(parsed.error), isError: true };
    },
  };
}
