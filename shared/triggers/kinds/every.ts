import { z } from 'zod';
import { durationSchema } from '../../agent/fields.ts';
import { durationMs, formatDuration } from '../../duration.ts';
import type { KindOfTrigger } from '../kind.ts';

const MIN_INTERVAL_MS = 100;

const schema = z.strictObject({
  every: durationSchema(MIN_INTERVAL_MS).describe('Due at the start, then this long after each tick ends.'),
  slowTo: durationSchema(MIN_INTERVAL_MS)
    .optional()
    .describe('While ticks find no work, the interval doubles up to this.'),
});

export const everyKind: KindOfTrigger<typeof schema> = {
  schema,
  cause: 'interval',
  summarize: ({ every }) => `every ${formatDuration(durationMs(every))}`,
};
