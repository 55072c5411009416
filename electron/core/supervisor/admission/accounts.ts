import { z } from 'zod';
import type { UsageWindow } from '../../../../shared/status.ts';
import type { UsageReport } from '../../claude/messages.ts';
import type { Database } from '../../store/database.ts';
import { readDocument, writeDocument } from '../../store/documents.ts';
import type { WriteQueue } from '../../store/write-queue.ts';

const ACCOUNTS_KEY = 'accounts';
const accountSchema = z.object({
  windows: z.array(z.object({ name: z.string(), used: z.number(), resetsAt: z.number() })).default([]),
  refusedUntil: z.number().default(0),
  isOnExtraUsage: z.boolean().default(false),
  ignored: z.record(z.string(), z.number()).default({}),
  payerAccepted: z.boolean().default(false),
});
const UNKNOWN_ACCOUNT = accountSchema.parse({});

type Account = z.output<typeof accountSchema>;

/** What is known of each account that agents bill. It is stored, so that a relaunch does not spend to find out again. */
export class Accounts {
  readonly #database: Database;
  readonly #writes: WriteQueue;
  readonly #onChange: () => void;
  #accounts: Record<string, Account>;

  constructor(database: Database, writes: WriteQueue, onChange: () => void) {
    this.#database = database;
    this.#writes = writes;
    this.#onChange = onChange;
    this.#accounts = readDocument(database, ACCOUNTS_KEY, z.record(z.string(), accountSchema));
  }

  get(key: string): Account {
    return this.#accounts[key] ?? UNKNOWN_ACCOUNT;
  }

  report(key: string, { windows, refusedUntil, isOnExtraUsage }: UsageReport): void {
    const account = this.get(key);
    const unmentioned = account.windows.filter(({ name }) => !windows.some((window) => window.name === name));
    // A good reply that was already under way says nothing against a refusal.
    this.change(key, {
      windows: [...unmentioned, ...windows],
      isOnExtraUsage,
      refusedUntil: refusedUntil ?? account.refusedUntil,
    });
  }

  change(key: string, changes: Partial<Account>): void {
    const accounts = { ...this.#accounts, [key]: { ...this.get(key), ...changes } };
    this.#accounts = accounts;
    this.#writes.add(() => {
      writeDocument(this.#database, ACCOUNTS_KEY, accounts);
    });
    this.#onChange();
  }

  /** Of each kind of window, the fullest that has not reset. */
  fullestWindows(now: number): UsageWindow[] {
    const windows = Object.values(this.#accounts)
      .flatMap((account) => account.windows)
      .filter(({ resetsAt }) => resetsAt > now)
      .toSorted((a, b) => a.used - b.used);
    return [...new Map(windows.map((window) => [window.name, window])).values()].toSorted(
      (a, b) => a.resetsAt - b.resetsAt,
    );
  }
}
