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

  /** True when the last tick plainly wrote what wakes the next. */
  wakesItself(): boolean {
    return this.#score() === PLAINLY_ITS_OWN;
  }

  tickStarted(entryId: number): void {
    const score = this.#score();
    this.#suspicion = score === 0 ? 0 : this.#suspicion + score;
    this.#previous = { entryId, wokenBy: [...this.#changes.keys()] };
    this.#changes.clear();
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

  #score(): number {
    if (this.#previous === null || this.#changes.size === 0) return 0;
    const { entryId, wokenBy } = this.#previous;
    const { events } = listEvents(this.#database, { entryId, limit: MAX_EVENTS_READ });
    return suspicionOf([...this.#changes.values()], { events, wokenBy });
  }
}
