import type { TimelineFilter } from '../../../shared/api/browse.ts';
import type { TimelinePage } from '../../../shared/api/timeline.ts';
import { AFTER_ALL, type Database } from './database.ts';
import { lastId, selectEntries } from './entries.ts';
import { itemsOfPage } from './entry-items.ts';

const ENTRIES_PER_PAGE = 40;

interface FilteredQuery {
  agentId: number;
  filter: TimelineFilter;
  beforeId?: number;
  afterId?: number;
}

/** Reads only the entries that pass, however few of the history they are. */
export function readFilteredPage(database: Database, query: FilteredQuery): Omit<TimelinePage, 'live'> {
  const { afterId = 0, beforeId = AFTER_ALL } = query;
  const passing = (lowId: number, highId: number, order: 'ASC' | 'DESC', limit: number): number[] => {
    const { id, from, values } = sourceOf(query.filter);
    const sql = `SELECT ${id} AS id FROM ${from} AND agent_id = ? AND ${id} > ? AND ${id} < ? ORDER BY ${id} ${order} LIMIT ?`;
    return database.all<{ id: number }>(sql, ...values, query.agentId, lowId, highId, limit).map((row) => row.id);
  };
  const order = query.afterId === undefined ? 'DESC' : 'ASC';
  const entries = passing(afterId, beforeId, order, ENTRIES_PER_PAGE).flatMap((id) =>
    selectEntries(database, 'WHERE id = ?', id),
  );
  const items = itemsOfPage(database, entries).sort((a, b) => a.entry.id - b.entry.id);
  const ids = items.map(({ entry }) => entry.id);
  return {
    items,
    hasEarlier: passing(0, ids[0] ?? afterId + 1, 'DESC', 1).length > 0,
    hasLater: passing(ids.at(-1) ?? beforeId - 1, AFTER_ALL, 'ASC', 1).length > 0,
  };
}

function sourceOf({ outcome, tool }: TimelineFilter): { id: string; from: string; values: string[] } {
  const byOutcome = outcome === null ? '' : ' AND outcome = ?';
  const values = [tool, outcome].filter((value) => value !== null);
  if (tool === null) return { id: 'id', from: `entries WHERE quiet = 0${byOutcome}`, values };
  const index = outcome === null ? 'entry_tools_by_tool' : 'entry_tools_by_outcome';
  return { id: 'entry_id', from: `entry_tools INDEXED BY ${index} WHERE tool = ?${byOutcome}`, values };
}

/** One step through the index for each tool, where `DISTINCT` would read every call. */
export function listCalledTools(database: Database, agentId: number): string[] {
  const sql = 'SELECT tool FROM entry_tools WHERE agent_id = ? AND tool > ? ORDER BY tool LIMIT 1';
  const after = (tool: string): string | undefined => database.get<{ tool: string }>(sql, agentId, tool)?.tool;
  const tools: string[] = [];
  for (let tool = after(''); tool !== undefined; tool = after(tool)) tools.push(tool);
  return tools;
}

/** Ids grow with time, so halving finds where a time falls among them with no index of times. */
export function firstIdFrom(database: Database, at: number): number {
  let [low, high] = [1, lastId(database, 'entries') + 1];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const next = database.get<{ at: number }>(
      'SELECT started_at AS at FROM entries WHERE id >= ? ORDER BY id LIMIT 1',
      middle,
    );
    if (next !== undefined && next.at < at) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The agent's first entry with this id or a higher one. */
export function nextEntryId(database: Database, agentId: number, fromId: number): number | null {
  const first = (quiet: number): string =>
    `SELECT min(id) AS id FROM entries WHERE agent_id = ?1 AND quiet = ${quiet} AND id >= ?2`;
  return database.number(`SELECT min(id) FROM (${first(0)} UNION ALL ${first(1)})`, agentId, fromId) || null;
}
