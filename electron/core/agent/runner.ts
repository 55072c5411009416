import { inspect } from 'node:util';
import { messageOf } from '../../../shared/problem.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import type { Journal } from '../journal/journal.ts';
import { Alarm } from '../process/alarm.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { readSavedState, writeSavedState } from '../store/agents.ts';
import type { Effect } from './lifecycle/effects.ts';
import type { Input } from './lifecycle/inputs.ts';
import type { Policy } from './lifecycle/policy.ts';
import { fromSaved, toSaved } from './lifecycle/saved-state.ts';
import { type AgentState, isAtModel, isOn } from './lifecycle/state.ts';
import { step } from './lifecycle/step.ts';
import type { World } from './lifecycle/world.ts';

export interface RunnerNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'log' | 'publish'>;
  policy: () => Policy;
  world: () => World;
  status: () => AgentStatus;
  perform: (effect: Effect) => Promise<void> | undefined;
  /** Before each input, since after a sleep any timer may be the first to fire. */
  checkClock: () => void;
  /** It was started, paused or stopped. */
  onWantChange: () => void;
  /** It has given up a working slot, or its place in the queue for one. */
  onSlotFreed: () => void;
}

/** Joins one agent's pure lifecycle to the world: feeds it inputs, performs its effects, and stores what lasts. */
export class Runner {
  state: AgentState;
  readonly #needs: RunnerNeeds;
  readonly #inbox: Input[] = [];
  readonly #waiters = new Set<() => void>();
  readonly #alarm = new Alarm(() => this.lookAgain());
  #stepping = false;
  #saved: string;
  #published = '';
  #publishing: NodeJS.Immediate | null = null;
  #isClosed = false;

  constructor(needs: RunnerNeeds) {
    this.#needs = needs;
    this.state = fromSaved(readSavedState(needs.store.database, needs.store.agentId));
    this.#saved = JSON.stringify(toSaved(this.state, needs.policy()));
  }

  readonly dispatch = (input: Input): void => {
    if (this.#isClosed) return;
    this.#needs.checkClock();
    this.#inbox.push(input);
    if (this.#stepping) return;
    this.#stepping = true;
    try {
      for (let next = this.#inbox.shift(); next; next = this.#inbox.shift()) this.#step(next);
    } finally {
      this.#stepping = false;
    }
    for (const check of this.#waiters) check();
    this.#publishing ??= setImmediate(() => this.#publish());
  };

  /** After a change to anything that the lifecycle or the status reads. */
  readonly lookAgain = (): void => {
    this.dispatch({ type: 'look-again' });
  };

  readonly isOn = (): boolean => isOn(this.state);

  until(condition: (state: AgentState) => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!condition(this.state)) return;
        this.#waiters.delete(check);
        resolve();
      };
      this.#waiters.add(check);
      check();
    });
  }

  /** Once it is at rest. Then it closes these, whatever becomes of each. */
  async close(pieces: { close: () => unknown }[]): Promise<void> {
    this.#publish();
    this.#isClosed = true;
    this.#alarm.clear();
    await Promise.all(pieces.map((piece) => this.#guarded(() => piece.close())));
  }

  #step(input: Input): void {
    const { world, perform, onWantChange, onSlotFreed } = this.#needs;
    const before = this.state;
    const { state, effects, wakeAt } = step(before, input, world());
    this.state = state;
    // Before the effects, so that a tick's row and the state that it leaves are committed together.
    this.#save();
    for (const effect of effects) void this.#guarded(() => perform(effect));
    if (before.want !== state.want || before.dormant !== state.dormant) void this.#guarded(onWantChange);
    // Effects change the world that this step saw, as when a tick's end puts its events back in the queue.
    if (effects.length > 0 && this.#inbox.length === 0) this.#inbox.push({ type: 'look-again' });
    if ((holdsSlot(before) && !holdsSlot(state)) || (isAtModel(before) && !isAtModel(state))) onSlotFreed();
    if (input.type === 'time-jumped') this.#alarm.clear();
    this.#alarm.set(wakeAt);
  }

  async #guarded(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.#needs.journal.log(`Failed: ${inspect(error)}`);
      this.dispatch({ type: 'own-fault', message: messageOf(error) });
    }
  }

  #save(): void {
    const { database, writes, agentId } = this.#needs.store;
    const saved = JSON.stringify(toSaved(this.state, this.#needs.policy()));
    if (saved === this.#saved) return;
    this.#saved = saved;
    writes.add(() => writeSavedState(database, agentId, saved));
  }

  #publish(): void {
    if (this.#publishing) clearImmediate(this.#publishing);
    this.#publishing = null;
    this.#needs.store.writes.flush();
    const status = this.#needs.status();
    const json = JSON.stringify(status);
    if (json !== this.#published) this.#needs.journal.publish({ type: 'agent', status });
    this.#published = json;
  }
}

function holdsSlot(state: AgentState): boolean {
  return isAtModel(state) || state.slotWantedAt !== null;
}
