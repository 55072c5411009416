import type { EventKind, QueuedEvent, TriggersStatus } from '../../../shared/api/triggers.ts';
import { MAX_EVENT_RETRIES } from '../../../shared/triggers/limits.ts';
import type { Database } from './database.ts';

export interface NewEvent {
  kind: EventKind;
  label: string;
  payload: string;
}

export interface StoredEvent extends NewEvent {
  id: number;
  receivedAt: number;
  failures: number;
}

export type WaitingEvent = Pick<StoredEvent, 'id' | 'kind' | 'receivedAt'>;

const PREVIEW_LENGTH = 500;

export function insertQueuedEvent(database: Database, agentId: number, event: NewEvent, now: number): number {
  return database.run(
    'INSERT INTO queued_events (agent_id, kind, received_at, label, payload) VALUES (?, ?, ?, ?, ?)',
    agentId,
    event.kind,
    now,
    event.label,
    event.payload,
  ).rowId;
}

/** Oldest first, without their payloads. */
export function listWaitingEvents(database: Database, agentId: number): WaitingEvent[] {
  return database.all(
    "SELECT id, kind, received_at AS receivedAt FROM queued_events WHERE agent_id = ? AND state = 'waiting' ORDER BY id",
    agentId,
  );
}

export function readQueuedEvent(database: Database, id: number): StoredEvent | undefined {
  return database.get(
    'SELECT id, kind, label, payload, failures, received_at AS receivedAt FROM queued_events WHERE id = ?',
    id,
  );
}

/** Deletes the list of files that no tick has been offered yet, and returns it. */
export function takeFreshFileList(database: Database, agentId: number): string | null {
  const row = database.get<{ payload: string }>(
    `DELETE FROM queued_events WHERE id = (
       SELECT max(id) FROM queued_events WHERE agent_id = ? AND state = 'waiting' AND kind = 'watch' AND failures = 0
     ) RETURNING payload`,
    agentId,
  );
  return row?.payload ?? null;
}

export function markOffered(database: Database, ids: number[]): void {
  for (const id of ids) database.run("UPDATE queued_events SET state = 'offered' WHERE id = ?", id);
}

export function markWaiting(database: Database, ids: number[]): void {
  for (const id of ids) database.run("UPDATE queued_events SET state = 'waiting' WHERE id = ?", id);
}

export function markDelivered(database: Database, ids: number[]): void {
  for (const id of ids) database.run('DELETE FROM queued_events WHERE id = ?', id);
}

/** Returns how many of them have no retry left. */
export function markFailed(database: Database, ids: number[], reason: string): number {
  const states = ids.map((id) =>
    database.get<Pick<QueuedEvent, 'state'>>(
      `UPDATE queued_events SET failures = failures + 1, last_reason = ?,
         state = CASE WHEN failures < ? THEN 'waiting' ELSE 'undelivered' END
       WHERE id = ? RETURNING state`,
      reason,
      MAX_EVENT_RETRIES,
      id,
    ),
  );
  return states.filter((row) => row?.state === 'undelivered').length;
}

export function listOfferedIds(database: Database, agentId: number): number[] {
  return database
    .all<{ id: number }>("SELECT id FROM queued_events WHERE agent_id = ? AND state = 'offered'", agentId)
    .map(({ id }) => id);
}

/** It goes on as a first retry, since an earlier tick may have done part of the work. */
export function requeueUndelivered(database: Database, agentId: number, id: number | null): number {
  return database.run(
    `UPDATE queued_events SET state = 'waiting', failures = 1
     WHERE agent_id = ? AND state = 'undelivered' AND id = coalesce(?, id)`,
    agentId,
    id,
  ).changes;
}

export function discardQueuedEvents(database: Database, agentId: number, id: number | null): number {
  if (id === null) {
    return database.run("DELETE FROM queued_events WHERE agent_id = ? AND state = 'undelivered'", agentId).changes;
  }
  return database.run("DELETE FROM queued_events WHERE agent_id = ? AND state != 'offered' AND id = ?", agentId, id)
    .changes;
}

export function countQueuedEvents(database: Database, agentId: number): TriggersStatus['queue'] {
  const all = database.number('SELECT count(*) FROM queued_events WHERE agent_id = ?', agentId);
  const undelivered = database.number(
    "SELECT count(*) FROM queued_events WHERE agent_id = ? AND state = 'undelivered'",
    agentId,
  );
  return { waiting: all - undelivered, undelivered };
}

export function listQueuedEvents(database: Database, agentId: number, limit: number): QueuedEvent[] {
  return database.all(
    `SELECT id, kind, label, substr(payload, 1, ?) AS preview, received_at AS receivedAt, state, failures,
       last_reason AS lastReason
     FROM queued_events WHERE id IN (
       SELECT id FROM queued_events WHERE agent_id = ? ORDER BY state != 'undelivered', id LIMIT ?
     ) ORDER BY state != 'undelivered', id`,
    PREVIEW_LENGTH,
    agentId,
    limit,
  );
}
