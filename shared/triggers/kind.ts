import type { z } from 'zod';

/** What every part of the app knows of one kind of trigger. */
export interface KindOfTrigger<Schema extends z.ZodType> {
  /** An object that has the kind's name as a key, and the name of no other kind. */
  schema: Schema;
  /** Why a tick began, beside its number: `files changed`. */
  cause: string;
  /** One trigger in a few words, beside the agent's name: `every 5 min`. */
  summarize: (trigger: z.output<Schema>) => string;
}
