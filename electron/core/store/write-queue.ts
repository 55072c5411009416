import { inspect } from 'node:util';
import type { Problem } from '../../../shared/problem.ts';
import type { Database } from './database.ts';
import { storageProblem } from './storage-problem.ts';

const RETRY_MS = 2000;
/** A disk with less room than this would fail again in the middle of the next tick. */
const PROBE_BYTES = 1024 * 1024;

interface Queued {
  write: (() => void) | null;
  afterCommit: (() => void) | null;
}

/**
 * Gathers the writes of one turn of the event loop into one transaction, and announces them after its commit.
 * While the disk refuses, they wait in memory, in order, and are tried again.
 */
export class WriteQueue {
  problem: Problem | null = null;
  readonly #database: Database;
  readonly #onProblemChange: () => void;
  readonly #log: (message: string) => void;
  #queued: Queued[] = [];
  #retry: NodeJS.Timeout | null = null;
  #closed = false;

  constructor(database: Database, onProblemChange: () => void, log: (message: string) => void) {
    this.#log = log;
    this.#database = database;
    this.#onProblemChange = onProblemChange;
  }

  /** `write` may run more than once, so it only touches the database. */
  add(write: Queued['write'], afterCommit: Queued['afterCommit'] = null): void {
    if (this.#closed) return;
    if (this.#queued.push({ write, afterCommit }) === 1) setImmediate(() => this.flush());
  }

  /** Commits now. False while the disk refuses. */
  flush(): boolean {
    return this.problem === null && this.#commit();
  }

  /** For a database error met elsewhere, as in a read. Null when it is no fault of the storage. */
  report(error: unknown): Problem | null {
    const problem = storageProblem(error, this.#database.path);
    // Only a relaunch ends the hold for damage, whatever else goes wrong meanwhile.
    if (problem === null || this.#closed || this.problem?.code === 'database-damaged') return problem;
    const isNews = this.problem?.code !== problem.code;
    this.problem = problem;
    // Every further write could spread the damage.
    if (problem.code !== 'database-damaged') this.#retryLater();
    if (isNews) {
      this.#log(problem.cause);
      setImmediate(() => {
        if (!this.#closed) this.#onProblemChange();
      });
    }
    return problem;
  }

  close(): void {
    if (this.problem?.code !== 'database-damaged') this.#commit();
    this.abandon();
  }

  /** Closes without writing what waits. */
  abandon(): void {
    this.#closed = true;
    this.#queued = [];
    if (this.#retry) clearTimeout(this.#retry);
  }

  #commit(): boolean {
    const batch = this.#queued;
    let guilty: Queued | undefined;
    try {
      if (batch.some(({ write }) => write !== null)) {
        this.#database.assertInPlace();
        this.#database.transaction(() => {
          for (guilty of batch) guilty.write?.();
        });
      }
    } catch (error) {
      if (this.report(error) !== null) return false;
      // A bug in one write must not take the others with it.
      this.#queued = batch.filter((queued) => queued !== guilty);
      this.#log(`A write to the database was dropped: ${inspect(error)}`);
      return this.#commit();
    }
    this.#queued = [];
    for (const { afterCommit } of batch) afterCommit?.();
    return true;
  }

  #retryLater(): void {
    this.#retry ??= setTimeout(() => {
      this.#retry = null;
      if (this.problem?.code === 'database-damaged' || !this.#hasRoom() || !this.#commit()) return;
      this.problem = null;
      this.#onProblemChange();
    }, RETRY_MS);
  }

  #hasRoom(): boolean {
    try {
      this.#database.assertInPlace();
      this.#database.run("INSERT OR REPLACE INTO documents VALUES ('probe', hex(zeroblob(?)))", PROBE_BYTES / 2);
      this.#database.run("DELETE FROM documents WHERE key = 'probe'");
      return true;
    } catch (error) {
      if (this.report(error) === null) this.#log(`The check for room failed: ${inspect(error)}`);
      this.#retryLater();
      return false;
    }
  }
}
