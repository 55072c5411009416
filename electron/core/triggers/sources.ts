import type { TriggerSource } from '../interfaces/trigger-source.ts';
import { AfterSource } from './after.ts';
import { cronSource } from './cron.ts';
import { everySource } from './every.ts';
import { watchSource } from './watch/source.ts';
import type { WebhookSource } from './webhook/source.ts';

/** Every kind of trigger. `webhooks` is made by the fleet, since the API asks it for addresses. */
export function triggerSources(webhooks: WebhookSource): TriggerSource[] {
  return [everySource, cronSource, watchSource, webhooks, new AfterSource()];
}
