import type { Push } from '../../../shared/api/push.ts';
import type { EventBody } from '../../../shared/events.ts';
import { addSpend, type Entry, NO_SPEND, type NoteCode, type Spend, type Verdict } from '../../../shared/ledger.ts';
import type { TextPart } from '../../../shared/tick-text.ts';
import type { Database } from '../store/database.ts';
import { lastId, lastTickNumber, saveEntry } from '../store/entries.ts';
import { insertEvent } from '../store/events.ts';
import { saveTold, type Told } from '../store/tick-inputs.ts';
import { insertBriefing } from '../store/tick-texts.ts';
import { addToPromptCost, addToSpendTotals, addToTickTotals } from '../store/totals.ts';
import { readChangeCounts } from '../store/turn-changes.ts';
import type { WriteQueue } from '../store/write-queue.ts';

export type NewEntry = Pick<Entry, 'agentId' | 'kind'> &
  Partial<Pick<Entry, 'trigger' | 'dueAt' | 'count' | 'sessionId' | 'promptVersion'>>;

/** Writes the ledger and the timelines: commit, then publish. It hands out ids itself, so nothing waits for the disk. */
export class Ledger {
  readonly #database: Database;
  readonly #writes: WriteQueue;
  readonly #publish: (push: Push) => void;
  readonly #tickNumbers = new Map<number, number>();
  #lastEntryId: number;
  #lastSeq: number;

  constructor(database: Database, writes: WriteQueue, publish: (push: Push) => void) {
    this.#database = database;
    this.#writes = writes;
    this.#publish = publish;
    this.#lastEntryId = lastId(database, 'entries');
    this.#lastSeq = lastId(database, 'events');
  }

  open(fields: NewEntry): Entry {
    return this.save(this.#create(fields));
  }

  /** A tick that did not reach the model. */
  record(fields: NewEntry, verdict: Verdict): Entry {
    return this.close(this.#create(fields), verdict);
  }

  note(agentId: number, code: NoteCode, text: string): void {
    const entry = this.#create({ agentId, kind: 'note' });
    this.save({ ...entry, reasonCode: code, reason: text, endedAt: entry.startedAt });
  }

  close(entry: Entry, verdict: Verdict, endedAt = Date.now()): Entry {
    const ended = { ...entry, ...verdict, endedAt };
    if (ended.kind === 'tick')
      this.#writes.add(() => {
        addToTickTotals(this.#database, ended, verdict.outcome);
      });
    return this.save(ended);
  }

  charge(entry: Entry, spend: Spend, at: number): Entry {
    this.#writes.add(() => {
      addToSpendTotals(this.#database, entry, spend, at);
    });
    return this.save({ ...entry, ...addSpend(entry, spend) });
  }

  /** Adds what `background` has spent to the ended turn that it follows from, and gives that turn's new state. */
  chargeLate(cause: Entry, background: Entry, spend: Spend): Entry {
    const at = Date.now();
    const entry = { ...cause, ...addSpend(cause, spend) };
    this.announce({ type: 'late-cost', entry }, () => {
      saveEntry(this.#database, entry);
      addToPromptCost(this.#database, entry, spend.costUsd);
      // After a clear, it is no longer the tick's conversation that grows.
      addToSpendTotals(this.#database, background, spend, at);
    });
    return entry;
  }

  save(entry: Entry): Entry {
    this.announce({ type: 'entry', entry }, () => {
      saveEntry(this.#database, entry);
    });
    return entry;
  }

  append({ id: entryId, agentId }: Entry, body: EventBody): void {
    const event = { ...body, seq: ++this.#lastSeq, entryId, at: Date.now() };
    this.announce({ type: 'event', agentId, event }, () => {
      insertEvent(this.#database, event);
    });
  }

  keepBriefing({ id }: Entry, briefing: TextPart[]): void {
    this.#writes.add(() => insertBriefing(this.#database, id, briefing));
  }

  keepForTrials({ id }: Entry, sent: Told): void {
    this.#writes.add(() => saveTold(this.#database, id, sent));
  }

  /** Publishes in order with all that was written before. */
  announce(push: Push, write: (() => void) | null = null): void {
    this.#writes.add(write, () => {
      this.#publish(
        push.type === 'entry' || push.type === 'late-cost' ? { ...push, entry: this.#counted(push.entry) } : push,
      );
    });
  }

  /** A turn's changes are counted apart from the rest of its row, and again at each undo. */
  #counted(entry: Entry): Entry {
    const mayHaveChanges = entry.endedAt !== null && entry.kind !== 'note' && entry.outcome !== 'skipped';
    return mayHaveChanges ? { ...entry, changes: readChangeCounts(this.#database, entry.id) } : entry;
  }

  #create(fields: NewEntry): Entry {
    const now = Date.now();
    return {
      id: ++this.#lastEntryId,
      number: fields.kind === 'tick' ? this.#nextTickNumber(fields.agentId) : null,
      trigger: null,
      outcome: null,
      reasonCode: null,
      reason: null,
      summary: null,
      count: 1,
      dueAt: now,
      startedAt: now,
      endedAt: null,
      sessionId: null,
      promptVersion: null,
      changes: null,
      check: null,
      ...NO_SPEND,
      ...fields,
    };
  }

  #nextTickNumber(agentId: number): number {
    const number = (this.#tickNumbers.get(agentId) ?? lastTickNumber(this.#database, agentId)) + 1;
    this.#tickNumbers.set(agentId, number);
    return number;
  }
}
