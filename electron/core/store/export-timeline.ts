import type { ExportCursor, ExportPart, TimelineExport } from '../../../shared/api/browse.ts';
import type { Entry } from '../../../shared/ledger.ts';
import { exportWriter } from '../../../shared/timeline/export-text.ts';
import { firstIdFrom, nextEntryId } from './browse.ts';
import type { Database } from './database.ts';
import { selectEntries } from './entries.ts';
import { listEventsAfter } from './events.ts';

/** Entries and events together. A part holds up the agents for as long as it takes, so it is small. */
const ROWS_PER_PART = 200;

/** The next part of an export, which may end in the middle of a long turn. */
export function readExportPart(
  database: Database,
  { agentId, span, format, cursor }: TimelineExport & { cursor: ExportCursor | null },
): ExportPart {
  const startId = cursor?.entryId ?? ('entryId' in span ? span.entryId : firstIdFrom(database, span.from));
  const endId = 'entryId' in span ? span.entryId + 1 : firstIdFrom(database, span.to);
  const writer = exportWriter(format);
  let text = '';
  let rowsLeft = ROWS_PER_PART;
  const entryFrom = (id: number): Entry | undefined =>
    selectEntries(database, 'WHERE id = ? AND id < ?', nextEntryId(database, agentId, id), endId)[0];

  for (let entry = entryFrom(startId); entry; entry = entryFrom(entry.id + 1)) {
    const afterSeq = entry.id === cursor?.entryId ? cursor.afterSeq : null;
    if (rowsLeft <= 0) return { text, next: { entryId: entry.id, afterSeq } };
    const events = listEventsAfter(database, { entryId: entry.id, afterSeq: afterSeq ?? 0, limit: rowsLeft });
    text += (afterSeq === null ? writer.entry(entry) : '') + events.map(writer.event).join('');
    const mayHaveMore = events.length === rowsLeft;
    if (mayHaveMore) return { text, next: { entryId: entry.id, afterSeq: events.at(-1)?.seq ?? 0 } };
    rowsLeft -= events.length + 1;
  }
  return { text, next: null };
}
