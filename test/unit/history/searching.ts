import { indexStep } from '../../../electron/core/store/search/index-step.ts';
import { searchPage } from '../../../electron/core/store/search/search-page.ts';

export const said = (text) => ({ type: 'text', text });

export function indexAll(database) {
  while (indexStep(database));
}

export function findAll(database, text, more = {}) {
  const hits = [];
  let cursor;
  do {
    const page = searchPage(database, { text, cursor, limit: 40, ...more });
    hits.push(...page.hits);
    cursor = page.next;
  } while (cursor);
  return hits;
}
