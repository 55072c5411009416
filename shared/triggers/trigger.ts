import { z } from 'zod';
import { TRIGGER_KINDS, type TriggerKey } from './kinds.ts';

export type TriggerOf<Key extends TriggerKey> = z.output<(typeof TRIGGER_KINDS)[Key]['schema']>;
export type Trigger = TriggerOf<TriggerKey>;

const KEYS = Object.keys(TRIGGER_KINDS) as TriggerKey[];

export const triggerSchema = z.union(
  KEYS.map((key) => TRIGGER_KINDS[key].schema),
  { error: () => `a trigger has exactly one of ${new Intl.ListFormat('en-GB').format(KEYS.map((key) => `"${key}"`))}` },
);

export function kindOf(trigger: Trigger): TriggerKey {
  const kind = KEYS.find((key) => key in trigger);
  if (kind === undefined) throw new Error(`Unvalidated trigger: ${JSON.stringify(trigger)}`);
  return kind;
}

export function triggersOf<Key extends TriggerKey>(definition: { triggers: Trigger[] }, kind: Key): TriggerOf<Key>[] {
  return definition.triggers.filter((trigger) => kind in trigger) as TriggerOf<Key>[];
}

export function summarizeTrigger(trigger: Trigger): string {
  // The compiler cannot tell that the kind which was looked up is this trigger's own.
  const summarize = TRIGGER_KINDS[kindOf(trigger)].summarize as (trigger: Trigger) => string;
  return summarize(trigger);
}
