import { counted, formatCount } from '../../../shared/format.ts';
import { fail, type Failure, type Result } from '../../../shared/problem.ts';
import { MAX_EVENT_RETRIES, MAX_QUEUED_EVENTS } from '../../../shared/triggers/limits.ts';
import { MAX_SHOWN_LENGTH } from '../briefing/briefing.ts';
import type { EventInbox } from '../interfaces/trigger-source.ts';
import type { Journal } from '../journal/journal.ts';
import { type AgentStore, commitNow } from '../store/agent-store.ts';
import * as stored from '../store/queued-events.ts';

/** About 30,000 tokens. What does not fit makes the next tick due at once. */
const MAX_BATCH_LENGTH = 3 * MAX_SHOWN_LENGTH;
/** The tag around an event. */
const EVENT_OVERHEAD_LENGTH = 150;

export interface EventQueueNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'note' | 'publish' | 'shown'>;
  /** A tick may be due, or no longer. */
  onChange: () => void;
}

/** One agent's stored events, from their arrival until a tick has dealt with them. */
export class EventQueue implements EventInbox {
  /** Those in the running tick. */
  offered: stored.StoredEvent[] = [];
  readonly #needs: EventQueueNeeds;
  #waiting: stored.WaitingEvent[];
  /** Events that a tick has taken, until what became of them is committed. */
  readonly #taken = new Set<number>();
  /** The gate found no work with these. They stay for the next tick that passes it, but make none due. */
  #gatedThroughId = 0;

  constructor(needs: EventQueueNeeds) {
    this.#needs = needs;
    this.#waiting = stored.listWaitingEvents(needs.store.database, needs.store.agentId);
  }

  /** For the events that a killed supervisor left with a tick. */
  recover(): void {
    const ids = stored.listOfferedIds(this.#needs.store.database, this.#needs.store.agentId);
    if (ids.length > 0) this.#fail(ids, 'Tickwork ended in the middle of its tick');
  }

  /** The oldest event that calls for a tick. */
  get next(): stored.WaitingEvent | undefined {
    return this.#waiting.find(({ id }) => id > this.#gatedThroughId && !this.#taken.has(id));
  }

  get lastId(): number {
    return this.#waiting.at(-1)?.id ?? 0;
  }

  accept(make: () => stored.NewEvent): Result<number> {
    return this.#refuseIfFull() ?? this.#insert(make);
  }

  acceptMerged(make: () => stored.NewEvent): Result<number> {
    return this.#insert(make);
  }

  acceptSoon(event: stored.NewEvent): void {
    const { database, writes, agentId } = this.#needs.store;
    const refusal = this.#refuseIfFull();
    if (refusal) {
      this.#needs.journal.note('warning', `An event from ${event.label} was refused. ${refusal.problem.cause}`);
      return;
    }
    writes.add(() => {
      stored.insertQueuedEvent(database, agentId, event, Date.now());
    }, this.#changed);
  }

  /** The oldest events, as many as one tick takes. */
  nextBatch(): stored.StoredEvent[] {
    const batch: stored.StoredEvent[] = [];
    let length = 0;
    for (const { id } of this.#waiting) {
      const event = this.#taken.has(id) ? undefined : stored.readQueuedEvent(this.#needs.store.database, id);
      if (event === undefined) continue;
      length += Math.min(event.payload.length, MAX_SHOWN_LENGTH) + EVENT_OVERHEAD_LENGTH;
      if (length > MAX_BATCH_LENGTH) break;
      batch.push(event);
    }
    return batch;
  }

  /** Hands them to a tick that is about to reach the model. */
  offer(): void {
    const { database, writes } = this.#needs.store;
    this.offered = this.nextBatch();
    this.#gatedThroughId = 0;
    const ids = this.offered.map(({ id }) => id);
    if (ids.length === 0) return;
    for (const id of ids) this.#taken.add(id);
    writes.add(() => {
      stored.markOffered(database, ids);
    }, this.#changed);
  }

  /** Events that the model never saw wait on, with none of their retries used. */
  settle(fate: 'delivered' | 'unseen' | 'failed', reason: string): void {
    const ids = this.offered.map(({ id }) => id);
    this.offered = [];
    if (ids.length === 0) return;
    if (fate === 'failed') {
      this.#fail(ids, reason);
      return;
    }
    const mark = fate === 'delivered' ? stored.markDelivered : stored.markWaiting;
    this.#needs.store.writes.add(
      () => mark(this.#needs.store.database, ids),
      () => this.#release(ids),
    );
  }

  gateFoundNothing(throughId: number): void {
    this.#gatedThroughId = throughId;
  }

  gateFailed(throughId: number, reason: string): void {
    const ids = this.#waiting.map(({ id }) => id).filter((id) => id > this.#gatedThroughId && id <= throughId);
    if (ids.length > 0) this.#fail(ids, reason);
  }

  /** With a null id, all that are undelivered. */
  retry(id: number | null): Result<number> {
    this.#gatedThroughId = 0;
    return this.#change(() => stored.requeueUndelivered(this.#needs.store.database, this.#needs.store.agentId, id));
  }

  discard(id: number | null): Result<number> {
    return this.#change(() => stored.discardQueuedEvents(this.#needs.store.database, this.#needs.store.agentId, id));
  }

  #fail(ids: number[], reason: string): void {
    const { database, writes } = this.#needs.store;
    let undelivered = 0;
    for (const id of ids) this.#taken.add(id);
    writes.add(
      () => {
        undelivered = stored.markFailed(database, ids, this.#needs.journal.shown(reason));
      },
      () => {
        this.#release(ids);
        if (undelivered === 0) return;
        const what = `${counted(undelivered, 'event')} undelivered after ${MAX_EVENT_RETRIES} retries`;
        this.#needs.journal.note('warning', `${what}. Retry on the Triggers tab, or with \`tickwork queue\``);
      },
    );
  }

  #release(ids: number[]): void {
    for (const id of ids) this.#taken.delete(id);
    this.#changed();
  }

  #insert(make: () => stored.NewEvent): Result<number> {
    const { database, agentId } = this.#needs.store;
    return this.#change(() => stored.insertQueuedEvent(database, agentId, make(), Date.now()));
  }

  #refuseIfFull(): Failure | null {
    const { waiting, undelivered } = stored.countQueuedEvents(this.#needs.store.database, this.#needs.store.agentId);
    if (waiting + undelivered < MAX_QUEUED_EVENTS) return null;
    // With no new event to run the gate, those that it set aside would fill the queue for ever.
    this.#gatedThroughId = 0;
    this.#needs.onChange();
    const cause = `The agent's queue is full, at ${formatCount(MAX_QUEUED_EVENTS)} events.`;
    return fail('queue-full', cause, 'Resume or wake the agent, or discard undelivered events.');
  }

  #change(write: () => number): Result<number> {
    const result = commitNow(this.#needs.store, write);
    if (result.ok) this.#changed();
    return result;
  }

  readonly #changed = (): void => {
    this.#waiting = stored.listWaitingEvents(this.#needs.store.database, this.#needs.store.agentId);
    this.#needs.journal.publish({ type: 'triggers', agentId: this.#needs.store.agentId });
    this.#needs.onChange();
  };
}
