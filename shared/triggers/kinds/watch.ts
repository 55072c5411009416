import { z } from 'zod';
import { filledTextSchema } from '../../agent/fields.ts';
import type { KindOfTrigger } from '../kind.ts';

const MAX_GLOB_LENGTH = 4096;

const globsSchema = z
  .array(filledTextSchema.max(MAX_GLOB_LENGTH).regex(/^\P{Cc}*$/u, 'holds a control character; write \\ as /'))
  .refine((globs) => globs.some((glob) => !glob.startsWith('!')), 'names no files; list a pattern such as "queue/**"');

const schema = z.strictObject({
  watch: globsSchema.describe('Due when a matching file is made or changed, as with ["queue/**", "!queue/done"].'),
});

export const watchKind: KindOfTrigger<typeof schema> = {
  schema,
  cause: 'files changed',
  summarize: ({ watch }) => `watches ${watch.join(' ')}`,
};
