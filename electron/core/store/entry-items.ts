import type { EntryItem } from '../../../shared/api/timeline.ts';
import type { Entry } from '../../../shared/ledger.ts';
import type { Database } from './database.ts';
import { listEvents, listLaterEvents } from './events.ts';

/** More than nearly any tick has. */
const EVENTS_PER_ENTRY = 200;
/** More than a screenful, and room for the results of calls that ran side by side. */
const EVENTS_AFTER_SOUGHT = 100;
/** Several screenfuls of steps. Each event is copied twice more on its way to the page. */
const PAGE_BUDGET = { events: 400, bytes: 512 * 1024 };

/** The first of these entries with their latest events: as many as fill a page, and at least one. */
export function itemsOfPage(database: Database, entries: Entry[], aroundSeq?: number): EntryItem[] {
  const items: EntryItem[] = [];
  let { events, bytes } = PAGE_BUDGET;
  for (const entry of entries) {
    if (events <= 0 || bytes <= 0) break;
    const seq = items.length === 0 ? aroundSeq : undefined;
    const item: EntryItem = { type: 'entry', entry, ...eventsOf(database, entry.id, seq) };
    items.push(item);
    if (item.hasLaterEvents) break;
    events -= item.events.length;
    const sql = 'SELECT total(octet_length(body)) FROM events WHERE entry_id = ? AND seq >= ?';
    bytes -= database.number(sql, entry.id, item.events[0]?.seq ?? 0);
  }
  return items;
}

function eventsOf(database: Database, entryId: number, aroundSeq?: number): Omit<EntryItem, 'type' | 'entry'> {
  if (aroundSeq === undefined) return listEvents(database, { entryId, limit: EVENTS_PER_ENTRY });
  const later = listLaterEvents(database, { entryId, afterSeq: aroundSeq, limit: EVENTS_AFTER_SOUGHT });
  const limit = EVENTS_PER_ENTRY - later.events.length;
  const earlier = listEvents(database, { entryId, beforeSeq: aroundSeq + 1, limit });
  return { ...earlier, ...later, events: [...earlier.events, ...later.events] };
}
