import type { EntryItem } from '../../../shared/api/timeline.ts';
import type { Entry } from '../../../shared/ledger.ts';
import type { Database } from './database.ts';
import { listEvents } from './events.ts';

/** More than nearly any tick has. */
const EVENTS_PER_ENTRY = 200;
/** Several screenfuls of steps. Each event is copied twice more on its way to the page. */
const PAGE_BUDGET = { events: 400, bytes: 512 * 1024 };

/** The first of these entries with their latest events: as many as fill a page, and at least one. */
export function itemsOfPage(database: Database, entries: Entry[]): EntryItem[] {
  const items: EntryItem[] = [];
  let { events, bytes } = PAGE_BUDGET;
  for (const entry of entries) {
    if (events <= 0 || bytes <= 0) break;
    const item = {
      type: 'entry' as const,
      entry,
      ...listEvents(database, { entryId: entry.id, limit: EVENTS_PER_ENTRY }),
    };
    items.push(item);
    events -= item.events.length;
    const sql = 'SELECT total(octet_length(body)) FROM events WHERE entry_id = ? AND seq >= ?';
    bytes -= database.number(sql, entry.id, item.events[0]?.seq ?? 0);
  }
  return items;
}
