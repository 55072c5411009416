import { isDeepStrictEqual } from 'node:util';
import { isAccountFault } from '../../../shared/account-faults.ts';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { GateTest } from '../../../shared/api/triggers.ts';
import { type Entry, hasSucceeded, totalTokens, type TriggerKind } from '../../../shared/ledger.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Hold } from '../../../shared/status.ts';
import type { Briefing } from '../briefing/briefing.ts';
import type { ComingTurn, TickStage } from '../interfaces/tick-stage.ts';
import type { OwnCommand, TriggerHost, TriggerListener, TriggerSource } from '../interfaces/trigger-source.ts';
import type { Journal } from '../journal/journal.ts';
import { EventQueue } from './event-queue.ts';

export interface TriggersNeeds extends Omit<TriggerHost, 'inbox' | 'journal'> {
  journal: Pick<Journal, 'note' | 'publish' | 'shown'>;
  sources: TriggerSource[];
  /** A tick may be due, or no longer. */
  onChange: () => void;
}

/** One agent's listeners and the events that they bring. As a stage, it hands those to a tick and settles them after. */
export class Triggers implements TickStage {
  readonly queue: EventQueue;
  readonly #sources: TriggerSource[];
  readonly #listeners: TriggerListener[];
  readonly #definition: () => AgentDefinition;
  #isInTick = false;

  constructor({ sources, onChange, ...host }: TriggersNeeds) {
    this.queue = new EventQueue({ store: host.store, journal: host.journal, onChange });
    this.#sources = sources;
    this.#definition = host.definition;
    this.#listeners = sources.flatMap((source) => source.listen?.({ ...host, inbox: this.queue }) ?? []);
  }

  /** Read at every step, so it must be cheap. While there is one and no tick runs, a tick is due. */
  waitingEvent(): { trigger: TriggerKind; since: number } | null {
    const event = this.queue.next;
    return event ? { trigger: event.kind, since: event.receivedAt } : null;
  }

  /** Read at every step, so it must be cheap. */
  holds(): Hold[] {
    return this.#isInTick ? [] : this.#listeners.flatMap((listener) => listener.hold?.() ?? []);
  }

  awaited(): string | null {
    return this.#sources.map((source) => source.awaited?.(this.#definition())).find(Boolean) ?? null;
  }

  /** What is odd about the triggers as they are written. */
  warnings(): Problem[] {
    return this.#sources.flatMap((source) => source.warnings?.(this.#definition()) ?? []);
  }

  problems(): Problem[] {
    return this.#listeners.flatMap((listener) => listener.problem?.() ?? []);
  }

  /** Gives the function to call with what the gate found, or with null when it was cut short. */
  gateStarted(): (result: { verdict: GateTest['verdict']; reason: string } | null) => void {
    // An event that comes while the gate runs may bring work that it did not see.
    const { lastId } = this.queue;
    const endings = this.#listeners.flatMap((listener) => listener.gateStarted?.() ?? []);
    return (result) => {
      for (const ended of endings) ended();
      if (result?.verdict === 'failed') this.queue.gateFailed(lastId, result.reason);
      if (result?.verdict === 'quiet') this.queue.gateFoundNothing(lastId);
    };
  }

  /** What the command itself writes wakes nobody. */
  runOwn(command: OwnCommand): Promise<void> {
    return this.#listeners.find((listener) => listener.runOwn)?.runOwn?.(command) ?? command.run();
  }

  tell({ kind }: ComingTurn): Briefing {
    if (kind !== 'tick') return {};
    const events = this.queue.nextBatch();
    return this.#listeners.reduce<Briefing>((told, listener) => ({ ...told, ...listener.tell?.() }), { events });
  }

  begin(turn: Entry): void {
    if (turn.kind !== 'tick') return;
    this.#isInTick = true;
    this.queue.offer();
    for (const listener of this.#listeners) listener.tickBegan?.(turn);
  }

  ended(turn: Entry): void {
    if (turn.kind !== 'tick') return;
    this.#isInTick = false;
    this.queue.settle(hasSucceeded(turn) ? 'delivered' : wasTurnedAway(turn) ? 'unseen' : 'failed', turn.reason ?? '');
    for (const listener of this.#listeners) listener.tickEnded?.(turn);
  }

  /** The agent was started, stopped or redefined. */
  update(before: AgentDefinition): void {
    // Events that the old gate set aside get a hearing under the new one.
    if (!isDeepStrictEqual(this.#definition().gate, before.gate)) this.queue.gateFoundNothing(0);
    for (const listener of this.#listeners) listener.update?.(before);
  }

  /** Resume or Restart. */
  recheck(): void {
    for (const listener of this.#listeners) listener.recheck?.();
  }

  async close(): Promise<void> {
    await Promise.all(this.#listeners.map((listener) => listener.close()));
  }
}

/** For a cause that has nothing to do with what the tick was sent. */
function wasTurnedAway({ reasonCode, tokens }: Entry): boolean {
  const isOutsideCause = isAccountFault(reasonCode) || reasonCode === 'usage-limit' || reasonCode === 'not-sent';
  return isOutsideCause && totalTokens(tokens) === 0;
}
