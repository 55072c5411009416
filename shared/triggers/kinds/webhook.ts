import { z } from 'zod';
import type { KindOfTrigger } from '../kind.ts';

const schema = z.strictObject({
  webhook: z.boolean().describe('Due when a delivery arrives. `tickwork webhook AGENT` prints the address.'),
});

export const webhookKind: KindOfTrigger<typeof schema> = {
  schema,
  cause: 'webhook',
  summarize: ({ webhook }) => (webhook ? 'webhook' : 'webhook off'),
};
