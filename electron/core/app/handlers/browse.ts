import type { browseMethods } from '../../../../shared/api/browse.ts';
import { ok } from '../../../../shared/problem.ts';
import { firstIdFrom, listCalledTools, nextEntryId, readFilteredPage } from '../../store/browse.ts';
import { readExportPart } from '../../store/export-timeline.ts';
import { type Handlers, withAgent } from '../app.ts';

export const browseHandlers: Handlers<keyof typeof browseMethods> = {
  'timeline.filtered': withAgent(({ parts }, query, { database }) =>
    ok({ ...readFilteredPage(database, query), live: parts.recorder.live.shown }),
  ),
  'timeline.tools': ({ database }, { agentId }) => ok(listCalledTools(database, agentId)),
  'timeline.locate': ({ database }, { agentId, at }) => ok(nextEntryId(database, agentId, firstIdFrom(database, at))),
  'timeline.export': ({ database }, query) => ok(readExportPart(database, query)),
};
