import { type Trigger, TRIGGER_SCHEMAS } from '../../../shared/agent/triggers.ts';

export type TriggerKey = keyof typeof TRIGGER_SCHEMAS;

export function kindOf(trigger: Trigger): TriggerKey {
  return Object.keys(trigger).find((key) => key in TRIGGER_SCHEMAS) as TriggerKey;
}

/** Finds `from` by its content, since the list may have changed meanwhile. With none, `to` goes at the end. */
export function replaceTrigger(triggers: Trigger[], from: Trigger | null, to: Trigger | null): Trigger[] {
  const index = triggers.findIndex((trigger) => JSON.stringify(trigger) === JSON.stringify(from));
  return triggers.toSpliced(index === -1 ? triggers.length : index, 1, ...(to === null ? [] : [to]));
}
