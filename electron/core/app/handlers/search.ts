import { ok } from '../../../../shared/problem.ts';
import { searchPage } from '../../store/search/search-page.ts';
import type { Handlers } from '../app.ts';

export const searchHandlers: Handlers<'search.page'> = {
  'search.page': ({ database }, query) => ok(searchPage(database, query)),
};
