import type { triggerMethods } from '../../../../shared/api/triggers.ts';
import { ok, type Result } from '../../../../shared/problem.ts';
import { listQueuedEvents } from '../../store/queued-events.ts';
import { testGate } from '../../supervisor/waking/gate-test.ts';
import { readNotes, saveNotes } from '../../supervisor/waking/notes.ts';
import { type Handlers, supervised, withAgent } from '../app.ts';

export const triggerHandlers: Handlers<keyof typeof triggerMethods> = {
  'triggers.status': withAgent(({ parts }) => ok(parts.waking.status())),

  'webhook.get': withAgent(({ agent }, _params, { fleet }) => fleet.waking.webhooks.describe(agent, { rotate: false })),
  'webhook.rotate': withAgent(({ agent }, _params, { fleet }) =>
    fleet.waking.webhooks.describe(agent, { rotate: true }),
  ),

  'queue.list': withAgent(({ agent }, { limit }, { database }) => ok(listQueuedEvents(database, agent.id, limit))),
  'queue.retry': withAgent(({ parts }, { eventId }) => asCount(parts.waking.queue.retry(eventId ?? null))),
  'queue.discard': withAgent(({ parts }, { eventId }) => asCount(parts.waking.queue.discard(eventId ?? null))),

  'gate.test': supervised(withAgent((runner, { gate }) => testGate(runner, gate))),

  'notes.get': withAgent(({ agent }, _params, app) => ok(readNotes(app, agent.id))),
  'notes.set': withAgent(({ agent }, { text }, app) => saveNotes(app, agent.id, text)),
};

function asCount(changed: Result<number>): Result<{ count: number }> {
  return changed.ok ? ok({ count: changed.value }) : changed;
}
