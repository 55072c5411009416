import { closeSync, openSync, statSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { ok, type Result } from '../../../shared/problem.ts';
import { migrate, refuseNewer } from './migrate.ts';
import { DatabaseGone, storageProblem } from './storage-problem.ts';

/** Another Tickwork command may be writing a definition, which takes milliseconds. */
const BUSY_TIMEOUT_MS = 5000;

/** The upper bound of a range of keys or times that has none. */
export const AFTER_ALL = Number.MAX_SAFE_INTEGER;

export function openDatabase(path: string): Result<Database> {
  let connection: DatabaseSync | undefined;
  try {
    // SQLite gives its side files the mode of this one.
    closeSync(openSync(path, 'a', 0o600));
    connection = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
    const database = new Database(connection, path);
    const refusal = refuseNewer(database);
    if (refusal) {
      connection.close();
      return refusal;
    }
    // It only takes effect in an empty file, and would write to any other before damage could be noticed.
    if (database.number('PRAGMA page_count') === 0) connection.exec('PRAGMA auto_vacuum = INCREMENTAL');
    // A commit survives any crash of the app. A power cut may lose the last ones, but never damages the file.
    connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    migrate(database);
    database.assertInPlace();
    return ok(database);
  } catch (error) {
    connection?.close();
    const problem = storageProblem(error, path);
    if (problem === null) throw error;
    return { ok: false, problem };
  }
}

/** A connection that prepares each statement once. The caller names the shape of the rows that it selects. */
export class Database {
  readonly path: string;
  readonly #connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  /** Taken once the file has content, before which some file systems give it no lasting number. */
  #inode: bigint | undefined;

  constructor(connection: DatabaseSync, path: string) {
    this.#connection = connection;
    this.path = path;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it names the row's shape, as in `all`
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  /** The first column of the first row, or 0 where there is none. */
  number(sql: string, ...values: SQLInputValue[]): number {
    return Number(Object.values(this.#prepared(sql).get(...values) ?? {})[0] ?? 0);
  }

  run(sql: string, ...values: SQLInputValue[]): { changes: number; rowId: number } {
    const { changes, lastInsertRowid } = this.#prepared(sql).run(...values.map(withoutNul));
    return { changes: Number(changes), rowId: Number(lastInsertRowid) };
  }

  exec(script: string): void {
    this.#connection.exec(script);
  }

  /** Inside another transaction, it joins that one. */
  transaction<Value>(work: () => Value): Value {
    return this.#within('BEGIN IMMEDIATE', work);
  }

  /** For many small reads, each of which would otherwise lock and unlock the file. */
  reading<Value>(work: () => Value): Value {
    return this.#within('BEGIN', work);
  }

  assertInPlace(): void {
    const inode = statSync(this.path, { bigint: true, throwIfNoEntry: false })?.ino;
    this.#inode ??= inode;
    if (inode === undefined || inode !== this.#inode) throw new DatabaseGone();
  }

  close(): void {
    this.#connection.close();
  }

  #within<Value>(begin: string, work: () => Value): Value {
    if (this.#inTransaction()) return work();
    this.run(begin);
    try {
      const value = work();
      this.run('COMMIT');
      return value;
    } catch (error) {
      // On a full disk SQLite has rolled back by itself.
      if (this.#inTransaction()) this.run('ROLLBACK');
      throw error;
    }
  }

  #inTransaction(): boolean {
    return this.#connection.isTransaction;
  }

  #prepared(sql: string): StatementSync {
    return this.#statements.get(sql) ?? this.#prepare(sql);
  }

  #prepare(sql: string): StatementSync {
    const statement = this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

/** A text is read back only up to its first NUL, so that one is stored as its symbol. */
function withoutNul(value: SQLInputValue): SQLInputValue {
  return typeof value === 'string' ? value.replaceAll('\0', '␀') : value;
}
