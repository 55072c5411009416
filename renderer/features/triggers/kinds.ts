import type { TriggerKey } from '../../../shared/triggers/kinds.ts';
import type { Trigger, TriggerOf } from '../../../shared/triggers/trigger.ts';
import { afterView } from './kinds/after.tsx';
import { cronView } from './kinds/cron.tsx';
import { everyView } from './kinds/every.tsx';
import { watchView } from './kinds/watch.tsx';
import { webhookView } from './kinds/webhook.tsx';
import type { TriggerView } from './trigger-view.ts';

/** In the order of the menu. */
const VIEWS: { [Key in TriggerKey]: TriggerView<TriggerOf<Key>> } = {
  every: everyView,
  cron: cronView,
  watch: watchView,
  after: afterView,
  webhook: webhookView,
};

export const MENU_KINDS = Object.keys(VIEWS) as TriggerKey[];

/** Give the view only triggers of this kind. */
export function viewOf(kind: TriggerKey): TriggerView<Trigger> {
  return VIEWS[kind] as TriggerView<Trigger>;
}
