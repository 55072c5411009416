import type { browseMethods } from '../../../../shared/api/browse.ts';
import type { timelineMethods, TimelinePage } from '../../../../shared/api/timeline.ts';
import { ok, type Result } from '../../../../shared/problem.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { firstIdFrom, listCalledTools, nextEntryId, readFilteredPage } from '../../store/browse.ts';
import type { Database } from '../../store/database.ts';
import { listEndedTicks, listStripBars } from '../../store/entries.ts';
import { listEvents, listLaterEvents } from '../../store/events.ts';
import { readExportPart } from '../../store/export-timeline.ts';
import { readOverview } from '../../store/overview.ts';
import { searchPage } from '../../store/search/search-page.ts';
import { readTotals } from '../../store/spending.ts';
import { readPage } from '../../store/timeline.ts';
import { agentFinder, type Handlers, NO_SUCH_AGENT } from './handler.ts';

type Names =
  keyof typeof timelineMethods | keyof typeof browseMethods | 'search.page' | 'fleet.overview' | 'spending.totals';

/** What is stored was masked as it was written. */
export function historyHandlers(fleet: Pick<Fleet, 'get'>, database: Database): Handlers<Names> {
  function withLive(agentId: number, read: () => Omit<TimelinePage, 'live'>): Result<TimelinePage> {
    const journal = fleet.get(agentId)?.journal;
    return journal ? ok({ ...read(), live: journal.live.shown }) : NO_SUCH_AGENT;
  }

  return {
    'timeline.page': (query) => withLive(query.agentId, () => readPage(database, query)),
    'timeline.filtered': (query) => withLive(query.agentId, () => readFilteredPage(database, query)),
    'timeline.events': (query) => ok(listEvents(database, query)),
    'timeline.laterEvents': (query) => ok(listLaterEvents(database, query)),
    'timeline.strip': ({ agentId, limit }) => ok(listStripBars(database, agentId, limit)),
    'timeline.tools': ({ agentId }) => ok(listCalledTools(database, agentId)),
    'timeline.locate': ({ agentId, at }) => ok(nextEntryId(database, agentId, firstIdFrom(database, at))),
    'timeline.export': (query) => ok(readExportPart(database, query)),
    'ticks.list': (query) => ok(listEndedTicks(database, query)),
    'raw.read': agentFinder(fleet)(({ journal }) => ok(journal.raw.all())),
    'search.page': (query) => ok(searchPage(database, query)),
    'fleet.overview': ({ edges }) => ok(readOverview(database, edges)),
    'spending.totals': ({ edges }) =>
      ok(edges.slice(1).map((end, index) => readTotals(database, edges[index] ?? end, end))),
  };
}
