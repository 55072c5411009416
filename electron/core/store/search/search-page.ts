import type { SearchCursor, SearchHit, SearchPage, Snippet } from '../../../../shared/api/search.ts';
import type { Database } from '../database.ts';
import { fold, plain } from './passage.ts';
import { agentTrigram, indexedTo, passageOf, type Row, type Source, SOURCES } from './sources.ts';

interface SearchQuery {
  text: string;
  agentId?: number;
  cursor?: SearchCursor;
  limit: number;
}

/** One page reads at most this much, which keeps a scan from holding up the agents. */
export const ROWS_PER_PAGE = 1500;
const CHARACTERS_PER_PAGE = 1024 * 1024;
const KEYS_PER_READ = 50;
const TRIGRAM_LENGTH = 3;
const SNIPPET_BEFORE = 50;
const SNIPPET_AFTER = 220;
const AFTER_ALL = Number.MAX_SAFE_INTEGER;

export function searchPage(database: Database, { text, agentId, cursor, limit }: SearchQuery): SearchPage {
  const sought = fold(plain(text));
  if (sought === '') return { hits: [], next: null, reachedAt: null };
  const next = { events: AFTER_ALL, entries: AFTER_ALL, ...cursor };
  const expression = matchExpression(sought, agentId);
  const streams = SOURCES.map((source) => {
    const rows = candidates(database, source, expression, next[source.name]);
    return { source, rows, head: rows.next().value };
  });

  const hits: SearchHit[] = [];
  let reachedAt = null;
  let room = CHARACTERS_PER_PAGE;
  for (let read = 0; ; read += 1) {
    const stream = streams.reduce((a, b) => ((b.head?.at ?? -Infinity) > (a.head?.at ?? -Infinity) ? b : a));
    const { source, head: row } = stream;
    if (row === undefined) return { hits, next: null, reachedAt };
    if (hits.length === limit || read === ROWS_PER_PAGE || room <= 0) return { hits, next, reachedAt };

    const hit = agentId === undefined || agentId === row.agentId ? hitIn(source, row, sought) : null;
    if (hit) hits.push(hit);
    room -= row.content?.length ?? 0;
    reachedAt = row.at;
    next[source.name] = row.key;
    stream.head = stream.rows.next().value;
  }
}

/** Null for a text too short to have a trigram. Each is quoted, so none of FTS5's syntax applies to what was typed. */
function matchExpression(sought: string, agentId: number | undefined): string | null {
  const letters = Array.from(sought);
  const trigrams = new Set(
    letters.slice(TRIGRAM_LENGTH - 1).map((_, start) => letters.slice(start, start + TRIGRAM_LENGTH).join('')),
  );
  if (agentId !== undefined) trigrams.add(agentTrigram(agentId));
  return [...trigrams].map((trigram) => `"${trigram.replaceAll('"', '""')}"`).join(' ') || null;
}

/** Newest first: every row that the index has yet to take in, and then those that it names. */
function* candidates(
  database: Database,
  source: Source,
  expression: string | null,
  before: number,
): Generator<Row, undefined> {
  const { name, key } = source;
  const scanTo = expression === null ? 0 : indexedTo(database, source);
  const scan = `SELECT ${key} AS key FROM ${name} WHERE ${key} > ? AND ${key} < ? ORDER BY ${key} DESC LIMIT ?`;
  yield* rowsOf(database, source, scan, scanTo, before);
  if (expression === null) return;
  const lookUp = `SELECT rowid AS key FROM ${name}_search
    WHERE ${name}_search MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?`;
  yield* rowsOf(database, source, lookUp, expression, before);
}

function* rowsOf(
  database: Database,
  source: Source,
  selectKeys: string,
  condition: string | number,
  before: number,
): Generator<Row, undefined> {
  for (let below: number | undefined = before; below !== undefined;) {
    // A plain number is bound as a real, and FTS5 narrows its range only by an integer.
    const keys: { key: number }[] = database.all(selectKeys, condition, BigInt(below), KEYS_PER_READ);
    for (const { key } of keys) {
      const row = database.get<Row>(source.selectRow, key);
      if (row) yield row;
    }
    below = keys[KEYS_PER_READ - 1]?.key;
  }
}

function hitIn(source: Source, row: Row, sought: string): SearchHit | null {
  const passage = passageOf(source, row);
  const start = passage ? fold(passage.text).indexOf(sought) : -1;
  if (passage === null || start === -1) return null;
  const { key, content, ...place } = row;
  const { text, ...look } = passage;
  return { ...place, ...look, snippet: snippetOf(text, start, start + sought.length) };
}

function snippetOf(text: string, start: number, end: number): Snippet {
  const [from, to] = [start - SNIPPET_BEFORE, end + SNIPPET_AFTER];
  // A cut may fall inside a word, or between the halves of one character.
  return {
    before: from > 0 ? `…${text.slice(from, start).replace(/^\S{0,12} |^\p{Surrogate}/u, '')}` : text.slice(0, start),
    match: text.slice(start, end),
    after: to < text.length ? `${text.slice(end, to).replace(/ \S{0,12}$|\p{Surrogate}$/u, '')}…` : text.slice(end),
  };
}
