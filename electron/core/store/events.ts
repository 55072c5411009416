import type { EventBody, TimelineEvent } from '../../../shared/events.ts';
import type { Database } from './database.ts';
import { recordForReport } from './report/tallies.ts';

interface EventRow {
  seq: number;
  at: number;
  body: string;
}

export function insertEvent(database: Database, { seq, entryId, at, ...body }: TimelineEvent): void {
  database.run(
    'INSERT INTO events (seq, entry_id, at, body) VALUES (?, ?, ?, ?)',
    seq,
    entryId,
    at,
    JSON.stringify(body),
  );
  recordForReport(database, { seq, entryId, at }, body);
  if (body.type === 'tool-call') {
    const sql = 'INSERT OR IGNORE INTO entry_tools SELECT id, ?, agent_id, outcome FROM entries WHERE id = ?';
    database.run(sql, body.tool, entryId);
  }
}

/** An entry's latest events before a sequence number, oldest first. */
export function listEvents(
  database: Database,
  { entryId, beforeSeq = Number.MAX_SAFE_INTEGER, limit }: { entryId: number; beforeSeq?: number; limit: number },
): { events: TimelineEvent[]; hasEarlierEvents: boolean } {
  const rows = database.all<EventRow>(
    'SELECT seq, at, body FROM events WHERE entry_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?',
    entryId,
    beforeSeq,
    limit + 1,
  );
  const events = rows
    .slice(0, limit)
    .map((row) => eventOf(row, entryId))
    .reverse();
  return { events, hasEarlierEvents: rows.length > limit };
}

export function listEventsAfter(
  database: Database,
  { entryId, afterSeq, limit }: { entryId: number; afterSeq: number; limit: number },
): TimelineEvent[] {
  const sql = 'SELECT seq, at, body FROM events WHERE entry_id = ? AND seq > ? ORDER BY seq LIMIT ?';
  return database.all<EventRow>(sql, entryId, afterSeq, limit).map((row) => eventOf(row, entryId));
}

export function listLaterEvents(
  database: Database,
  query: { entryId: number; afterSeq: number; limit: number },
): { events: TimelineEvent[]; hasLaterEvents: boolean } {
  const events = listEventsAfter(database, { ...query, limit: query.limit + 1 });
  return { events: events.slice(0, query.limit), hasLaterEvents: events.length > query.limit };
}

function eventOf({ seq, at, body }: EventRow, entryId: number): TimelineEvent {
  return { ...(JSON.parse(body) as EventBody), seq, entryId, at };
}

export function countEvents(database: Database, entryId: number, type: EventBody['type']): number {
  return database.number("SELECT count(*) FROM events WHERE entry_id = ? AND body ->> 'type' = ?", entryId, type);
}

export function lastEventAt(database: Database, entryId: number): number | null {
  return database.number('SELECT at FROM events WHERE entry_id = ? ORDER BY seq DESC LIMIT 1', entryId) || null;
}
