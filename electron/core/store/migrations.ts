import { AGENTS_AND_LEDGER } from './migrations/agents-and-ledger.ts';
import { CHANGES } from './migrations/changes.ts';
import { ENTRY_TOOLS } from './migrations/entry-tools.ts';
import { GATED_TOTALS } from './migrations/gated-totals.ts';
import { REPORT } from './migrations/report.ts';
import { SEARCH } from './migrations/search.ts';
import { SEARCH_BLOCKS } from './migrations/search-blocks.ts';
import { WAKING } from './migrations/waking.ts';
import { SCOPE } from './migrations/scope.ts';

/** The format version is the number of these that have run. Only ever append: a released step never changes. */
export const MIGRATIONS: readonly string[] = [
  AGENTS_AND_LEDGER, //
  WAKING,
  SCOPE,
  SEARCH,
  REPORT,
  ENTRY_TOOLS,
  SEARCH_BLOCKS + GATED_TOTALS,
  CHANGES,
];
