import type { SearchHit } from '../../shared/api/search.ts';
import { search, useSearch } from './search.ts';

/** Waits for it while the search runs, since the list may still show the hits of the text before. */
export function withFirstHit(onHit: (hit: SearchHit) => void): void {
  const { text, hits: known, next: cursor } = useSearch.getState();
  if (cursor !== undefined && known[0]) {
    onHit(known[0]);
    return;
  }
  search({});
  const stop = useSearch.subscribe(({ text: typed, hits, next, isRunning }) => {
    const hit = typed === text && next !== undefined ? hits[0] : undefined;
    if (hit || typed !== text || !isRunning) stop();
    if (hit) onHit(hit);
  });
}
