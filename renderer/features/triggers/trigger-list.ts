import type { Trigger } from '../../../shared/triggers/trigger.ts';

/** Finds `from` by its content, since the list may have changed meanwhile. With none, `to` goes at the end. */
export function replaceTrigger(triggers: Trigger[], from: Trigger | null, to: Trigger | null): Trigger[] {
  const index = triggers.findIndex((trigger) => isSameTrigger(trigger, from));
  return triggers.toSpliced(index === -1 ? triggers.length : index, 1, ...(to === null ? [] : [to]));
}

export function isSameTrigger(one: Trigger, other: Trigger | null): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
