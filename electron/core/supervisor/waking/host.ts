import type { Agent } from '../../../../shared/agent/definition.ts';
import type { Push } from '../../../../shared/api/push.ts';
import type { NoteCode } from '../../../../shared/ledger.ts';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import type { Spawner } from '../../process/spawner.ts';
import type { Database } from '../../store/database.ts';
import type { WriteQueue } from '../../store/write-queue.ts';

/** What waking needs of the rest of the supervisor. */
export interface WakingHost {
  database: Database;
  writes: WriteQueue;
  spawner: Spawner;
  dataFolder: string;
  /** Otherwise nothing is watched and nothing listens. */
  supervise: boolean;
  agents: () => Agent[];
  /** The setting. */
  webhookPort: () => number | null;
  /** Has the agent's lifecycle look at the world again. */
  poke: (agentId: number) => void;
  note: (agentId: number, code: NoteCode, text: string) => void;
  push: (push: Push) => void;
}

/** For a write whose caller must know that it is on disk. All that was queued before it is committed first. */
export function commitNow<Value>({ database, writes }: WakingHost, write: () => Value): Result<Value> {
  try {
    if (writes.flush()) return ok(database.transaction(write));
  } catch (error) {
    if (writes.report(error) === null) throw error;
  }
  return writes.problem
    ? { ok: false, problem: writes.problem }
    : fail('storage', 'The database refused a write.', 'Try again.');
}
