import type { QuietItem, TimelineItem, TimelinePage } from '../../../shared/api/timeline.ts';
import { type Entry, isQuiet } from '../../../shared/ledger.ts';
import { AFTER_ALL, type Database } from './database.ts';
import { selectEntries } from './entries.ts';
import { itemsOfPage } from './entry-items.ts';

interface PageQuery {
  agentId: number;
  beforeId?: number;
  afterId?: number;
  aroundSeq?: number;
  limit: number;
}

/** Reads a bounded number of rows however long the history is, and however many quiet ticks it folds. */
export function readPage(database: Database, query: PageQuery): Omit<TimelinePage, 'live'> {
  const { agentId, afterId = 0, beforeId = AFTER_ALL, limit } = query;
  const forward = query.afterId !== undefined;
  const found = selectEntries(
    database,
    `WHERE agent_id = ? AND quiet = 0 AND id > ? AND id < ? ORDER BY id ${forward ? 'ASC' : 'DESC'} LIMIT ?`,
    agentId,
    afterId,
    beforeId,
    limit + 1,
  );
  const nearest = itemsOfPage(database, found.slice(0, limit), query.aroundSeq);
  const beyond = found[nearest.length]?.id;
  const low = (forward ? undefined : beyond) ?? afterId;
  const high = (forward ? beyond : undefined) ?? beforeId;

  const items: TimelineItem[] = [];
  let previousId = low;
  for (const item of forward ? nearest : nearest.reverse()) {
    items.push(...quietBetween(database, agentId, previousId, item.entry.id), item);
    previousId = item.entry.id;
  }
  items.push(...quietBetween(database, agentId, previousId, high));
  return {
    items,
    hasEarlier: hasEntryIn(database, agentId, 0, low),
    hasLater: hasEntryIn(database, agentId, high, AFTER_ALL),
  };
}

function quietBetween(database: Database, agentId: number, lowId: number, highId: number): QuietItem[] {
  const edge = (order: string): Entry | undefined =>
    selectEntries(
      database,
      `WHERE agent_id = ? AND quiet = 1 AND id > ? AND id < ? ORDER BY id ${order} LIMIT 1`,
      agentId,
      lowId,
      highId,
    )[0];
  const first = edge('ASC');
  const last = first && edge('DESC');
  if (!first || !last || !isQuiet(last.reasonCode)) return [];
  // No other tick lies between them, so their numbers give the count.
  const count = (last.number ?? 0) - (first.number ?? 0) + 1;
  const { reasonCode } = last;
  return [
    { type: 'quiet', firstId: first.id, lastId: last.id, count, from: first.startedAt, to: last.startedAt, reasonCode },
  ];
}

function hasEntryIn(database: Database, agentId: number, fromId: number, toId: number): boolean {
  const sql = 'SELECT 1 FROM entries WHERE agent_id = ? AND quiet IN (0, 1) AND id BETWEEN ? AND ? LIMIT 1';
  return database.number(sql, agentId, fromId, toId) === 1;
}
