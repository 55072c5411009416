import { oneLine } from '../../../../shared/format.ts';
import type { Hold } from '../../../../shared/status.ts';
import type { Database } from '../../store/database.ts';
import { listEvents } from '../../store/events.ts';
import type { FileChange } from './file-watcher.ts';
import { PLAINLY_ITS_OWN, SUSPICION_LIMIT, suspicionOf } from './self-trigger.ts';

/** Of a longer tick, only the latest calls are looked at. */
const MAX_EVENTS_READ = 2000;

/** Notices an agent whose own writes keep waking it. */
export class SelfTriggerGuard {
  readonly #database: Database;
  /** By path, since the last tick that took changes. */
  readonly #changes = new Map<string, FileChange>();
  #previous: { entryId: number; wokenBy: string[] } | null = null;
  #suspicion = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  filesChanged(changes: FileChange[]): void {
    for (const change of changes) this.#changes.set(change.path, change);
  }

  /** True when the tick before this one plainly wrote what wakes it. */
  tickStarted(entryId: number): boolean {
    const changes = [...this.#changes.values()];
    this.#changes.clear();
    const previous = this.#previous;
    this.#previous = { entryId, wokenBy: changes.map(({ path }) => path) };
    let score = 0;
    if (previous !== null && changes.length > 0) {
      const { events } = listEvents(this.#database, { entryId: previous.entryId, limit: MAX_EVENTS_READ });
      score = suspicionOf(changes, { events, wokenBy: previous.wokenBy });
    }
    this.#suspicion = score === 0 ? 0 : this.#suspicion + score;
    return score === PLAINLY_ITS_OWN;
  }

  get hold(): Hold | null {
    if (this.#suspicion < SUSPICION_LIMIT) return null;
    const [path] = this.#changes.keys();
    if (path === undefined) return null;
    return {
      code: 'self-trigger',
      cause: `The agent keeps triggering itself: its ticks change watched files, such as ${oneLine(path, 200)}.`,
      remedy: 'Have it write elsewhere, or leave those files out with a "!" pattern. Then Resume.',
      until: null,
    };
  }

  forgive(): void {
    this.#suspicion = 0;
  }
}
