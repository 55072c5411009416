import type { tickTextMethods } from '../../../../shared/api/tick-text.ts';
import { ok } from '../../../../shared/problem.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import type { Database } from '../../store/database.ts';
import { readTickText } from '../../store/tick-texts.ts';
import { agentFinder, type Handlers } from './handler.ts';

export function tickTextHandlers(
  fleet: Pick<Fleet, 'get'>,
  database: Database,
): Handlers<keyof typeof tickTextMethods> {
  const withAgent = agentFinder(fleet);
  return {
    'tick.preview': withAgent((agent) => ok(agent.preview())),
    'tick.text': withAgent(({ id }, { entryId }) => readTickText(database, id, entryId)),
  };
}
