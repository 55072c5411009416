import type { Database } from './database.ts';
import { compactStep } from './search/index-step.ts';

/** Small enough that the app stays responsive between steps. */
const ENTRIES_PER_STEP = 200;

export interface Retention {
  /** Entries that began before this are too old. */
  oldestAt: number;
  maxBytes: number;
}

/** Deletes a little of the oldest history, if it is past a limit. True when there may be more to delete. */
export function pruneStep(database: Database, { oldestAt, maxBytes }: Retention): boolean {
  const isTooLarge = usedBytes(database) > maxBytes;
  // No history is given up for room that the search index holds for what is already gone.
  if (isTooLarge && compactStep(database)) return true;
  const cutAt = isTooLarge ? Number.MAX_SAFE_INTEGER : oldestAt;
  // Each agent's last tick stays, since the next one takes its number from it.
  const deleted = database.all<{ at: number }>(
    `DELETE FROM entries WHERE started_at < ? AND id IN (
       SELECT id FROM entries WHERE ended_at IS NOT NULL AND id NOT IN (
         SELECT coalesce((SELECT max(id) FROM entries WHERE agent_id = agents.id AND kind = 'tick'), 0) FROM agents
       ) ORDER BY id LIMIT ?
     ) RETURNING started_at AS at`,
    cutAt,
    ENTRIES_PER_STEP,
  );
  if (deleted.length === 0) return false;
  const prunedTo = Math.max(...deleted.map(({ at }) => at));
  database.run(
    'DELETE FROM conversations WHERE agent_id IN (SELECT id FROM agents) AND started_at < ?1 AND ended_at < ?1',
    prunedTo,
  );
  database.exec('PRAGMA incremental_vacuum');
  return true;
}

function usedBytes(database: Database): number {
  const pages = database.number('PRAGMA page_count') - database.number('PRAGMA freelist_count');
  return pages * database.number('PRAGMA page_size');
}
