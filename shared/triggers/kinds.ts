import { afterKind } from './kinds/after.ts';
import { cronKind } from './kinds/cron.ts';
import { everyKind } from './kinds/every.ts';
import { watchKind } from './kinds/watch.ts';
import { webhookKind } from './kinds/webhook.ts';

/** Each under the key that names it in an agent file. */
export const TRIGGER_KINDS = {
  every: everyKind,
  cron: cronKind,
  watch: watchKind,
  webhook: webhookKind,
  after: afterKind,
};

export type TriggerKey = keyof typeof TRIGGER_KINDS;
