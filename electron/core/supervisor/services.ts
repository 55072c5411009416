import type { Push } from '../../../shared/api/push.ts';
import type { Settings } from '../../../shared/settings.ts';
import type { Spawner } from '../process/spawner.ts';
import type { Database } from '../store/database.ts';
import type { WriteQueue } from '../store/write-queue.ts';

/** What the app hands to the supervisor. */
export interface Services {
  dataFolder: string;
  database: Database;
  writes: WriteQueue;
  spawner: Spawner;
  /** What children inherit. It may have to wait for the login shell. */
  baseEnv: () => Promise<Record<string, string>>;
  settings: () => Settings;
  /** A person at a window can be asked before an agent's first tick. */
  attended: boolean;
  /** For what is not stored. What is stored goes through the journal. */
  publish: (push: Push) => void;
  /** Whether any client is being sent this agent's raw output. */
  isRawWatched: (agentId: number) => boolean;
  log: (message: string) => void;
}
