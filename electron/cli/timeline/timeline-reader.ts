import type { ApiClient } from '../../../shared/api/contract.ts';
import type { Push } from '../../../shared/api/push.ts';
import type { EntryItem } from '../../../shared/api/timeline.ts';
import type { TimelineEvent } from '../../../shared/events.ts';
import { type Entry, isQuiet } from '../../../shared/ledger.ts';
import { must } from '../failure.ts';
import type { Printer } from './printer.ts';

/** Pushes repeat only the latest part of what a page brought, so older entries can be forgotten. */
const ENTRIES_REMEMBERED = 1000;

interface Progress {
  begun: boolean;
  ended: boolean;
  lastSeq: number;
}

/** Joins one agent's stored pages and live pushes, which overlap, and gives the printer each thing once. */
export class TimelineReader {
  readonly #printer: Printer;
  readonly #progress = new Map<number, Progress>();
  #lastId = 0;
  #lastQuietId = 0;

  constructor(printer: Printer) {
    this.#printer = printer;
  }

  /** Prints all that is stored and has not been printed. */
  async catchUp(api: ApiClient, agentId: number): Promise<void> {
    const open = [...this.#progress].filter(([, { ended }]) => !ended).map(([id]) => id - 1);
    let afterId = Math.min(this.#lastId, ...open);
    for (let hasLater = true; hasLater;) {
      const page = must(await api.call('timeline.page', { agentId, afterId }));
      for (const item of page.items) {
        afterId = item.type === 'quiet' ? item.lastId : item.entry.id;
        if (item.type === 'entry') {
          await this.#readEntry(api, item);
        } else if (item.lastId > this.#lastQuietId) {
          this.#lastQuietId = item.lastId;
          this.#printer.quiet(item);
        }
      }
      hasLater = page.hasLater;
    }
    this.#lastId = Math.max(this.#lastId, afterId);
  }

  take(pushes: Push[], agentId: number): void {
    for (const push of pushes) {
      if (push.type === 'event' && push.agentId === agentId) this.#event(push.event);
      if (push.type !== 'entry' || push.entry.agentId !== agentId) continue;
      if (isOver(push.entry)) this.#end(push.entry);
      else this.#begin(push.entry);
    }
  }

  async #readEntry(api: ApiClient, item: EntryItem): Promise<void> {
    const { entry } = item;
    let { events, hasEarlierEvents } = item;
    while (hasEarlierEvents && events[0]) {
      const earlier = must(await api.call('timeline.events', { entryId: entry.id, beforeSeq: events[0].seq }));
      events = [...earlier.events, ...events];
      hasEarlierEvents = earlier.hasEarlierEvents;
    }
    if (events.length > 0 || !isOver(entry)) this.#begin(entry);
    for (const event of events) this.#event(event);
    if (isOver(entry)) this.#end(entry);
  }

  #begin(entry: Entry): void {
    const progress = this.#progressOf(entry.id);
    if (!progress.begun && !progress.ended && entry.kind !== 'note') this.#printer.began(entry);
    progress.begun = true;
  }

  #event(event: TimelineEvent): void {
    const progress = this.#progressOf(event.entryId);
    if (event.seq <= progress.lastSeq) return;
    progress.lastSeq = event.seq;
    this.#printer.event(event);
  }

  #end(entry: Entry): void {
    const progress = this.#progressOf(entry.id);
    const wasCounted = isQuiet(entry.reasonCode) && entry.id <= this.#lastQuietId;
    if (!progress.ended && !wasCounted) this.#printer.ended(entry);
    if (isQuiet(entry.reasonCode)) this.#lastQuietId = Math.max(this.#lastQuietId, entry.id);
    progress.ended = true;
  }

  #progressOf(entryId: number): Progress {
    const progress = this.#progress.get(entryId) ?? { begun: false, ended: false, lastSeq: 0 };
    this.#progress.set(entryId, progress);
    this.#lastId = Math.max(this.#lastId, entryId);
    const [oldestId] = this.#progress.keys();
    if (this.#progress.size > ENTRIES_REMEMBERED && oldestId !== undefined) this.#progress.delete(oldestId);
    return progress;
  }
}

function isOver({ kind, endedAt }: Entry): boolean {
  return kind === 'note' || endedAt !== null;
}
