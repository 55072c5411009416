import { AFTER_ALL, type Database } from './database.ts';
import { compactStep } from './search/index-step.ts';

/** Small enough that the app stays responsive between steps. */
const ENTRIES_PER_STEP = 200;
const PAGES_PER_STEP = 500;
/** Writing a segment of the search index again after each step would take far longer than the pruning. */
const DELETED_SHARE = 0.25;
const PINNED = 'SELECT entry_id FROM tick_inputs WHERE is_pinned = 1';

export interface Retention {
  /** Entries that began before this are too old. */
  oldestAt: number;
  maxBytes: number;
}

/** Deletes a little of the oldest history, if it is past a limit, or else shrinks the file. True if more may follow. */
export function pruneStep(database: Database, { oldestAt, maxBytes }: Retention): boolean {
  const isTooLarge = usedBytes(database) > maxBytes;
  // Little history is given up for room that the search index holds for what is already gone.
  if (isTooLarge && compactStep(database, DELETED_SHARE)) return true;
  const cutAt = isTooLarge ? AFTER_ALL : oldestAt;
  const oldTrial = 'SELECT id FROM trials WHERE ended_at IS NOT NULL AND started_at < ? LIMIT 1';
  const firstAt = database.number(`SELECT started_at FROM entries WHERE id NOT IN (${PINNED}) ORDER BY id LIMIT 1`);
  const trialsBefore = isTooLarge ? Math.max(oldestAt, firstAt) : oldestAt;
  if (database.run(`DELETE FROM trials WHERE id IN (${oldTrial})`, trialsBefore).changes > 0) return true;
  // Each agent's last tick stays, since the next one takes its number from it.
  const deleted = database.all<{ at: number }>(
    `DELETE FROM entries WHERE started_at < ? AND id IN (
       SELECT id FROM entries WHERE ended_at IS NOT NULL AND id NOT IN (
         SELECT coalesce((SELECT max(id) FROM entries WHERE agent_id = agents.id AND kind = 'tick'), 0) FROM agents
       ) AND id NOT IN (${PINNED}) ORDER BY id LIMIT ?
     ) RETURNING started_at AS at`,
    cutAt,
    ENTRIES_PER_STEP,
  );
  if (deleted.length === 0) return shrinkStep(database);
  const prunedTo = Math.max(...deleted.map(({ at }) => at));
  database.run(
    'DELETE FROM conversations WHERE agent_id IN (SELECT id FROM agents) AND started_at < ?1 AND ended_at < ?1',
    prunedTo,
  );
  return true;
}

/** Gives a little of the file's unused room back to the disk. False when there was none. */
function shrinkStep(database: Database): boolean {
  const pages = database.number('PRAGMA page_count');
  database.exec(`PRAGMA incremental_vacuum(${String(PAGES_PER_STEP)})`);
  return database.number('PRAGMA page_count') < pages;
}

function usedBytes(database: Database): number {
  const pages = database.number('PRAGMA page_count') - database.number('PRAGMA freelist_count');
  return pages * database.number('PRAGMA page_size');
}
