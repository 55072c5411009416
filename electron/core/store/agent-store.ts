import { fail, ok, type Result } from '../../../shared/problem.ts';
import type { Database } from './database.ts';
import type { WriteQueue } from './write-queue.ts';

export interface Store {
  database: Database;
  writes: WriteQueue;
}

/** For a piece that keeps rows of one agent. */
export interface AgentStore extends Store {
  agentId: number;
}

/** For a write whose caller must know that it is on disk. All that was queued before it is committed first. */
export function commitNow<Value>({ database, writes }: Store, write: () => Value): Result<Value> {
  try {
    if (writes.flush()) return ok(database.transaction(write));
  } catch (error) {
    if (writes.report(error) === null) throw error;
  }
  return writes.problem
    ? { ok: false, problem: writes.problem }
    : fail('storage', 'The database refused a write.', 'Try again.');
}
