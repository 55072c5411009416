import { ok } from '../../../../shared/problem.ts';
import { listEndedTicks, listStripBars } from '../../store/entries.ts';
import { listEvents } from '../../store/events.ts';
import { readPage } from '../../store/timeline.ts';
import { type Handlers, withAgent } from '../app.ts';

export const timelineHandlers: Handlers<`timeline.${'page' | 'events' | 'strip'}` | 'ticks.list' | 'raw.read'> = {
  'timeline.page': withAgent(({ parts }, query, { database }) =>
    ok({ ...readPage(database, query), live: parts.recorder.live.shown }),
  ),
  'timeline.events': ({ database }, query) => ok(listEvents(database, query)),
  'timeline.strip': ({ database }, { agentId, limit }) => ok(listStripBars(database, agentId, limit)),
  'ticks.list': ({ database }, query) => ok(listEndedTicks(database, query)),
  'raw.read': withAgent(({ parts }) => ok(parts.raw.all())),
};
