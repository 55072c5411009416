import type { triggerMethods } from '../../../../shared/api/triggers.ts';
import { ok, type Result } from '../../../../shared/problem.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { savingsOf } from '../../gates/savings.ts';
import type { Database } from '../../store/database.ts';
import { countQueuedEvents, listQueuedEvents } from '../../store/queued-events.ts';
import { agentFinder, type Handlers, supervised } from './handler.ts';

export function triggerHandlers(
  fleet: Fleet,
  database: Database,
  isOwner: boolean,
): Handlers<keyof typeof triggerMethods> {
  const withAgent = agentFinder(fleet);
  return {
    'triggers.status': withAgent(({ id, stored, workplace, warnings }) =>
      ok({
        queue: countQueuedEvents(database, id),
        ...savingsOf(database, stored()),
        worktree: workplace.worktree,
        warnings: warnings(),
      }),
    ),
    'webhook.get': withAgent(({ stored }) => fleet.webhooks.describe(stored(), { rotate: false })),
    'webhook.rotate': withAgent(({ stored }) => fleet.webhooks.describe(stored(), { rotate: true })),
    'queue.list': withAgent(({ id }, { limit }) => ok(listQueuedEvents(database, id, limit))),
    'queue.retry': withAgent(({ triggers }, { eventId }) => asCount(triggers.queue.retry(eventId ?? null))),
    'queue.discard': withAgent(({ triggers }, { eventId }) => asCount(triggers.queue.discard(eventId ?? null))),
    'gate.test': supervised(
      isOwner,
      withAgent(({ testGate }, { gate }) => testGate(gate)),
    ),
    'notes.get': withAgent(({ notes }) => ok(notes.read())),
    'notes.set': withAgent(({ notes }, { text }) => notes.save(text)),
  };
}

function asCount(changed: Result<number>): Result<{ count: number }> {
  return changed.ok ? ok({ count: changed.value }) : changed;
}
