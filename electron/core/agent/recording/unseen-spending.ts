import { z } from 'zod';
import { DAY_MS } from '../../../../shared/duration.ts';
import { addSpend, NO_SPEND, type Spend, totalTokens } from '../../../../shared/ledger.ts';
import { messageOf } from '../../../../shared/problem.ts';
import type { Transcripts } from '../../interfaces/driver.ts';
import type { AgentStore } from '../../store/agent-store.ts';
import { AFTER_ALL, type Database } from '../../store/database.ts';
import { deleteDocument, readDocument, writeDocument } from '../../store/documents.ts';
import { readTotals } from '../../store/spending.ts';
import type { WriteQueue } from '../../store/write-queue.ts';
import { owedSpend } from './owed-spend.ts';

/** The ledger is summed from this long before a mark, so that a clock which is set back hides no charge. */
const LOOK_BACK_MS = 7 * DAY_MS;

const tokensSchema = z.object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() });
const markSchema = z.object({
  spender: z.enum(['child', 'terminal']),
  home: z.string(),
  sessionIds: z.array(z.string()),
  since: z.number(),
  /** The agent's sum in the ledger at that moment. */
  ledger: z.object({ costUsd: z.number(), tokens: tokensSchema }),
});
const documentSchema = z.object({ mark: markSchema.nullable().default(null) });

type Mark = z.output<typeof markSchema>;

export interface Unseen {
  spender: Mark['spender'];
  sessionId: string | null;
  spend: Spend;
  at: number;
}

/**
 * Finds what an agent's `claude` spent that never reached the ledger. A mark is stored as the process starts, and what
 * is owed is the growth of the transcripts since then less that of the ledger. So a charge cannot be made twice.
 */
export class UnseenSpending {
  readonly #agentId: number;
  readonly #key: string;
  readonly #database: Database;
  readonly #writes: WriteQueue;
  readonly #transcripts: Transcripts;
  readonly #log: (message: string) => void;

  constructor({ agentId, database, writes }: AgentStore, transcripts: Transcripts, log: (message: string) => void) {
    this.#agentId = agentId;
    this.#key = `spending-mark:${String(agentId)}`;
    this.#database = database;
    this.#writes = writes;
    this.#transcripts = transcripts;
    this.#log = log;
  }

  /** Before the process starts. `sessionId` is the conversation that it carries on. */
  async mark(spender: Mark['spender'], env: Record<string, string>, sessionId: string | null): Promise<void> {
    const home = this.#transcripts.homeOf(env);
    const changedAt = sessionId === null ? null : await this.#transcripts.changedAt(home, sessionId);
    // Earlier replies stay earlier, also after the clock was set back.
    const since = Math.max(Date.now(), Math.ceil(changedAt ?? 0));
    this.#writes.add(() => {
      const sessionIds = sessionId === null ? [] : [sessionId];
      this.#write({ spender, home, sessionIds, since, ledger: this.#ledger(since) });
    });
  }

  /** The process has gone on to this conversation. */
  entered(sessionId: string): void {
    const now = Date.now();
    this.#writes.add(() => {
      const mark = this.#read();
      if (mark === null || mark.sessionIds.includes(sessionId)) return;
      // A child has reported all of the conversation that it leaves, and may leave thousands.
      if (mark.spender === 'child' && mark.sessionIds.length > 0)
        this.#write({ ...mark, sessionIds: [sessionId], since: now, ledger: this.#ledger(now) });
      else this.#write({ ...mark, sessionIds: [...mark.sessionIds, sessionId] });
    });
  }

  /** Once the process is gone. `charge` is called only if something is owed. */
  async settle(charge: (unseen: Unseen) => void): Promise<void> {
    try {
      const mark = this.#writes.flush() ? this.#read() : null;
      if (mark === null) return;
      const { spender, home, sessionIds, since } = mark;
      const used = await this.#transcripts.usageSince(home, sessionIds, since);
      // Against a ledger that lacks some of its charges, those would be made again.
      if (!this.#writes.flush()) return;
      // A child that was given up meanwhile may have a successor, with a mark of its own.
      if (this.#read()?.since !== since) return;
      const ledger = this.#ledger(since);
      const samples = [ledger, ...readTotals(this.#database, since - LOOK_BACK_MS, AFTER_ALL)];
      const spend = owedSpend(used, addSpend(ledger, mark.ledger, -1), samples);
      const at = Math.min(used.repliedAt ?? Infinity, Date.now());
      if (totalTokens(spend.tokens) > 0) charge({ spender, sessionId: sessionIds.at(-1) ?? null, spend, at });
      this.forget();
    } catch (error) {
      this.#log(`The ledger could not be checked against the transcripts: ${messageOf(error)}`);
    }
  }

  forget(): void {
    this.#writes.add(() => {
      deleteDocument(this.#database, this.#key);
    });
  }

  #read(): Mark | null {
    return readDocument(this.#database, this.#key, documentSchema).mark;
  }

  #write(mark: Mark): void {
    writeDocument(this.#database, this.#key, { mark });
  }

  /** From the totals, which outlast the pruning of entries. */
  #ledger(since: number): Spend {
    const totals = readTotals(this.#database, since - LOOK_BACK_MS, AFTER_ALL);
    return totals.find(({ agentId }) => agentId === this.#agentId) ?? NO_SPEND;
  }
}
