import { z } from 'zod';
import type { UsageWindow } from '../../../../shared/status.ts';
import { countsToward, isForOneModel } from '../../../../shared/usage.ts';
import type { UsageReport } from '../../interfaces/child-messages.ts';
import type { Database } from '../../store/database.ts';
import { readDocument, writeDocument } from '../../store/documents.ts';
import type { WriteQueue } from '../../store/write-queue.ts';

const ACCOUNTS_KEY = 'accounts';
const windowSchema = z.object({
  name: z.string(),
  used: z.number(),
  resetsAt: z.number(),
  isRefused: z.boolean().optional(),
});
const accountSchema = z.object({
  windows: z.array(windowSchema).default([]),
  refusedUntil: z.number().default(0),
  /** The plan is used up for every model. */
  isOnExtraUsage: z.boolean().default(false),
  /** Those whose latest reply was billed as extra usage while the plan still had room. */
  paidModels: z.array(z.string().nullable()).default([]),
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

  /** Without the windows of other models. */
  forModel(key: string, model: string | null): Account {
    const account = this.get(key);
    return { ...account, windows: account.windows.filter((window) => countsToward(model, window)) };
  }

  billsExtraUsage(key: string, model: string | null): boolean {
    const { isOnExtraUsage, paidModels } = this.get(key);
    return isOnExtraUsage || paidModels.includes(model);
  }

  /** `model` is that of the agent whose request brought the report. */
  report(key: string, model: string | null, { windows, refusedUntil, isOnExtraUsage }: UsageReport): void {
    const account = this.get(key);
    const refusals = account.windows.filter(({ isRefused, resetsAt }) => isRefused && resetsAt > Date.now());
    const latest = new Map([...account.windows, ...windows, ...refusals].map((window) => [window.name, window]));
    const isPlanUsedUp = windows.some((window) => window.used >= 1 && !isForOneModel(window));
    const otherPaidModels = account.paidModels.filter((paid) => paid !== model);
    // A good reply that was already under way says nothing against a refusal.
    this.change(key, {
      windows: [...latest.values()],
      isOnExtraUsage: isOnExtraUsage && isPlanUsedUp,
      paidModels: isOnExtraUsage && !isPlanUsedUp ? [...otherPaidModels, model] : otherPaidModels,
      refusedUntil: refusedUntil ?? account.refusedUntil,
    });
  }

  forgetRefusals(key: string, model: string | null): void {
    const windows = this.get(key).windows.filter((window) => !(window.isRefused && countsToward(model, window)));
    this.change(key, { windows, refusedUntil: 0 });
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
