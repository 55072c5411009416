import { type BriefedEvent, MAX_SHOWN_LENGTH } from '../../briefing/briefing.ts';
import type { Journal } from '../../journal/journal.ts';

/** What a trial needs of a tick besides its text. Its events are stored as JSON, so a new key in one needs a default. */
export interface SentTick {
  /** Of its prompt, which marks its place in the conversation. */
  uuid: string;
  isOpening: boolean;
  /** Only those that its text does not hold whole are kept. */
  events: BriefedEvent[];
}

export function sentTick(sent: SentTick, journal: Pick<Journal, 'shown'>): SentTick {
  const events = sent.events
    .filter(({ payload }) => payload.length > MAX_SHOWN_LENGTH)
    .map((event) => ({ ...event, label: journal.shown(event.label), payload: journal.shown(event.payload) }));
  return { ...sent, events };
}
