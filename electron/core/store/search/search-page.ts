import type { SearchCursor, SearchHit, SearchPage, Snippet } from '../../../../shared/api/search.ts';
import { searchTerms } from '../../../../shared/search-terms.ts';
import { AFTER_ALL, type Database } from '../database.ts';
import { mendingIndex } from './mend.ts';
import { fold, plain } from './passage.ts';
import { passageOf, type Row, type Source, SOURCES } from './sources.ts';
import { walk } from './walk.ts';

interface SearchQuery {
  text: string;
  agentId?: number;
  cursor?: SearchCursor;
  limit: number;
}

/** One page does at most the work of reading this many short rows, which keeps it from holding up the agents. */
export const ROWS_PER_PAGE = 1500;
const SNIPPET_BEFORE = 50;
const SNIPPET_AFTER = 220;

export function searchPage(database: Database, query: SearchQuery): SearchPage {
  return mendingIndex(database, () => database.reading(() => readPage(database, query)));
}

function readPage(database: Database, { text, agentId, cursor, limit }: SearchQuery): SearchPage {
  const typed = fold(plain(text));
  const terms = [...new Set(searchTerms(typed))].toSorted((a, b) => b.length - a.length);
  if (terms.length === 0) return { hits: [], next: null, reachedAt: null };
  const next = { events: AFTER_ALL, entries: AFTER_ALL, ...cursor };
  const streams = SOURCES.map((source) => {
    const steps = walk(database, source, { terms, agentId }, next[source.name]);
    return { source, steps, head: steps.next().value };
  });

  const hits: SearchHit[] = [];
  let reachedAt = null;
  for (let room = ROWS_PER_PAGE; ;) {
    const stream = streams.reduce((a, b) => ((b.head?.at ?? -Infinity) > (a.head?.at ?? -Infinity) ? b : a));
    const { source, head: step } = stream;
    if (step === undefined) return { hits, next: null, reachedAt };
    const { row } = step;
    if (room <= 0 || hits.length === limit) return { hits, next, reachedAt };

    const hit = row && (agentId ?? row.agentId) === row.agentId ? hitIn(source, row, typed, terms) : null;
    if (hit) hits.push(hit);
    room -= step.cost;
    reachedAt = step.at;
    next[source.name] = step.key;
    stream.head = stream.steps.next().value;
  }
}

function hitIn(source: Source, row: Row, typed: string, terms: string[]): SearchHit | null {
  const passage = passageOf(source, row);
  const folded = fold(passage?.text ?? '');
  if (passage === null || !terms.every((term) => folded.includes(term))) return null;
  // Where the words do stand together, that is the place to show.
  const shown = [typed, ...terms].find((each) => folded.includes(each)) ?? '';
  const start = folded.indexOf(shown);
  const { key, content, ...place } = row;
  const { text, ...look } = passage;
  return { ...place, ...look, snippet: snippetOf(text, start, start + shown.length) };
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
