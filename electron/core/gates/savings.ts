import type { Agent } from '../../../shared/agent/definition.ts';
import type { TriggersStatus } from '../../../shared/api/triggers.ts';
import type { Database } from '../store/database.ts';
import { listEvents } from '../store/events.ts';
import { countGatedTicks, listRecentIdleTicks } from '../store/gate-savings.ts';
import { suggestGate } from './suggestion.ts';

/** A tick that made one call has a handful. */
const MAX_EVENTS_READ = 50;

/** What the agent's gate has saved, or what one would save. */
export function savingsOf(
  database: Database,
  { id, definition }: Agent,
): Pick<TriggersStatus, 'avoided' | 'suggestion'> {
  const idleTicks = listRecentIdleTicks(database, id);
  const total = countGatedTicks(database, id, 0);
  const today = countGatedTicks(database, id, new Date().setHours(0, 0, 0, 0));
  const idleUsd = idleTicks.reduce((sum, { costUsd }) => sum + costUsd, 0);
  const withEvents = idleTicks.values().map(({ id: entryId, costUsd }) => {
    const { events, hasEarlierEvents } = listEvents(database, { entryId, limit: MAX_EVENTS_READ });
    return { costUsd, events: hasEarlierEvents ? [] : events };
  });
  return {
    avoided: { today, total, savedUsd: idleTicks.length === 0 ? null : (total * idleUsd) / idleTicks.length },
    suggestion: definition.gate === null ? suggestGate(withEvents) : null,
  };
}
