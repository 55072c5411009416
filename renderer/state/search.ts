import { create } from 'zustand';
import type { SearchCursor, SearchHit } from '../../shared/api/search.ts';
import type { Problem } from '../../shared/problem.ts';
import { call } from './api.ts';

interface Search {
  text: string;
  agentId: number | undefined;
  hits: SearchHit[];
  /** Where the search would go on. Undefined before its first page, and null after its last. */
  next: SearchCursor | null | undefined;
  reachedAt: number | null;
  isRunning: boolean;
  problem: Problem | null;
}

/** About two screens. */
const HITS_AT_A_TIME = 40;

/** Kept while the reader visits a hit, so that the list is there to come back to. */
export const useSearch = create<Search>(() => ({
  text: '',
  agentId: undefined,
  hits: [],
  next: null,
  reachedAt: null,
  isRunning: false,
  problem: null,
}));

let currentRun = 0;

export function search(changes: Partial<Pick<Search, 'text' | 'agentId'>>): void {
  currentRun += 1;
  useSearch.setState({ ...changes, isRunning: false, next: undefined, reachedAt: null, problem: null });
  if (useSearch.getState().text.trim() === '') useSearch.setState({ hits: [], next: null });
  else void searchOn();
}

export async function searchOn(): Promise<void> {
  const run = ++currentRun;
  useSearch.setState({ isRunning: true });
  for (let wanted = HITS_AT_A_TIME; wanted > 0;) {
    const { text, agentId, hits, next: cursor } = useSearch.getState();
    if (cursor === null) break;
    const page = await call('search.page', { text, agentId, cursor, limit: wanted });
    if (run !== currentRun) return;
    if (!page.ok) {
      useSearch.setState({ problem: page.problem, hits: [], next: null });
      break;
    }
    // The hits of the text before stay until now, so that the list does not blink at each key.
    useSearch.setState({ ...page.value, hits: [...(cursor ? hits : []), ...page.value.hits] });
    wanted -= page.value.hits.length;
  }
  useSearch.setState({ isRunning: false });
}

export function stopSearch(): void {
  currentRun += 1;
  // Before its first page, the hits are still those of the text before.
  useSearch.setState(({ hits, next }) => ({ isRunning: false, hits: next === undefined ? [] : hits }));
}
