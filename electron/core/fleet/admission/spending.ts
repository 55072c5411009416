import { z } from 'zod';
import { HOUR_MS } from '../../../../shared/duration.ts';
import type { Database } from '../../store/database.ts';
import { readDocument, writeDocument } from '../../store/documents.ts';
import { listModelTickStarts } from '../../store/entries.ts';
import { readSpendBetween } from '../../store/totals.ts';
import type { WriteQueue } from '../../store/write-queue.ts';
import type { Budget } from './admit.ts';

/** Whose budget: an agent's id, or the fleet's. */
type Spender = number | 'fleet';

const RAISES_KEY = 'raises';
const raisesSchema = z.object({ date: z.string().default(''), usd: z.record(z.string(), z.number()).default({}) });
/** So that raising a limit of nothing still raises it. */
const LEAST_RAISE_USD = 1;

/** Today's spending and the last hour's ticks: the ledger's own figures, kept at hand for admission. */
export class Spending {
  readonly #database: Database;
  readonly #writes: WriteQueue;
  readonly #tickStarts = new Map<number, number[]>();
  #raises: z.output<typeof raisesSchema>;
  #day = { from: 0, to: 0, date: '' };
  #spent = new Map<Spender, number>();

  constructor(database: Database, writes: WriteQueue) {
    this.#database = database;
    this.#writes = writes;
    this.#raises = readDocument(database, RAISES_KEY, raisesSchema);
  }

  budget(spender: Spender, limitUsd: number | null, now: number): Budget {
    const { date } = this.today(now);
    const raisedUsd = this.#raises.date === date ? (this.#raises.usd[spender] ?? 0) : 0;
    return { spentUsd: this.#spent.get(spender) ?? 0, limitUsd: limitUsd === null ? null : limitUsd + raisedUsd };
  }

  /** The local day. */
  today(now: number): { from: number; to: number; date: string } {
    if (now < this.#day.from || now >= this.#day.to) this.recount(now);
    return this.#day;
  }

  /** Also for a change of time zone, which moves midnight. */
  recount(now: number): void {
    const start = new Date(now);
    const from = start.setHours(0, 0, 0, 0);
    this.#day = { from, to: new Date(now).setHours(24, 0, 0, 0), date: start.toDateString() };
    this.#writes.flush();
    const byAgent = readSpendBetween(this.#database, from, this.#day.to);
    this.#spent = new Map<Spender, number>(byAgent).set(
      'fleet',
      byAgent.values().reduce((sum, usd) => sum + usd, 0),
    );
  }

  /** Call it before the same amount is queued for the ledger, or a recount would add it twice. */
  add(agentId: number, usd: number, at: number): void {
    // What is found late may belong to an earlier day.
    if (at < this.today(Date.now()).from) return;
    for (const spender of [agentId, 'fleet'] as const) this.#spent.set(spender, (this.#spent.get(spender) ?? 0) + usd);
  }

  /** Leaves one more day's limit to spend from now. */
  raiseForToday(spender: Spender, limitUsd: number, now: number): void {
    const { spentUsd } = this.budget(spender, limitUsd, now);
    const { date } = this.#day;
    const raisedUsd = spentUsd + (limitUsd > 0 ? 0 : LEAST_RAISE_USD);
    const raises = { date, usd: { ...(this.#raises.date === date && this.#raises.usd), [spender]: raisedUsd } };
    this.#raises = raises;
    this.#writes.add(() => {
      writeDocument(this.#database, RAISES_KEY, raises);
    });
  }

  tickStarts(agentId: number, now: number): number[] {
    const starts = this.#tickStarts.get(agentId) ?? listModelTickStarts(this.#database, agentId, now - HOUR_MS);
    this.#tickStarts.set(agentId, starts);
    while ((starts[0] ?? now) <= now - HOUR_MS) starts.shift();
    return starts;
  }

  addTick(agentId: number, now: number): void {
    this.tickStarts(agentId, now).push(now);
  }
}
