import { z } from 'zod';
import { nameSchema } from '../../agent/fields.ts';
import type { KindOfTrigger } from '../kind.ts';

const schema = z.strictObject({
  after: nameSchema.describe('Due when a tick of the agent with this name has worked.'),
});

export const afterKind: KindOfTrigger<typeof schema> = {
  schema,
  cause: 'after another agent',
  summarize: ({ after }) => `after ${after}`,
};
