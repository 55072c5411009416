import type { SearchCursor, SearchHit } from '../../../../shared/api/search.ts';
import type { EventBody } from '../../../../shared/events.ts';
import type { Database } from '../database.ts';
import { fold, type Passage, passageOfEvent, prose } from './passage.ts';

export interface Row extends Omit<SearchHit, 'label' | 'isCode' | 'snippet'> {
  key: number;
  content: string | null;
}

/** One row's passage, folded. It has no line break. */
export interface Line {
  key: number;
  agentId: number;
  at: number;
  text: string;
}

/** A table whose rows can be found. */
export interface Source {
  name: keyof SearchCursor;
  key: string;
  /** Selects one `Row` by its key. */
  selectRow: string;
  /** Selects the lowest key of a row that may still change. */
  selectUnsettled: string | null;
  passageOf: (content: string, row: Row) => Passage | null;
}

const OF_ENTRY = 'entries.id AS entryId, agent_id AS agentId, kind, number';

export const SOURCES: readonly Source[] = [
  {
    name: 'events',
    key: 'seq',
    selectRow: `SELECT seq AS key, seq, at, body AS content, ${OF_ENTRY}
      FROM events JOIN entries ON entries.id = entry_id WHERE seq = ?`,
    selectUnsettled: null,
    passageOf: (body) => passageOfEvent(JSON.parse(body) as EventBody),
  },
  {
    name: 'entries',
    key: 'id',
    // The reason of a turn that went well is a stock phrase.
    selectRow: `SELECT id AS key, NULL AS seq, started_at AS at, ${OF_ENTRY},
      iif(outcome IN ('worked', 'idle'), NULL, reason) AS content FROM entries WHERE id = ?`,
    selectUnsettled: 'SELECT min(id) FROM entries INDEXED BY entries_running WHERE ended_at IS NULL',
    passageOf: (reason, { kind }) => prose(kind === 'note' ? 'Note' : 'Outcome', reason),
  },
];

export function passageOf(source: Source, row: Row): Passage | null {
  try {
    return row.content === null ? null : source.passageOf(row.content, row);
  } catch {
    // One damaged row must not stop every search, and all indexing, at itself.
    return null;
  }
}

/** Null for a row with no words. */
export function readLine(database: Database, source: Source, key: number): Line | null {
  const row = database.get<Row>(source.selectRow, key);
  const text = row && passageOf(source, row)?.text;
  return text ? { key, agentId: row.agentId, text: fold(text), at: row.at } : null;
}

/** The rows up to this key are in the index. */
export function indexedTo(database: Database, { name }: Source): number {
  return database.number('SELECT indexed_to FROM search_progress WHERE source = ?', name);
}
