import type { AgentStore } from '../store/agent-store.ts';
import { type AgentValues, readAgentValue, writeAgentValue } from '../store/agent-values.ts';

/** One of an agent's values that outlast a launch, which can be read at every step. */
export class Kept<Key extends keyof AgentValues> {
  #value: AgentValues[Key] | null;
  readonly #store: AgentStore;
  readonly #key: Key;

  constructor(store: AgentStore, key: Key) {
    this.#store = store;
    this.#key = key;
    this.#value = readAgentValue(store.database, store.agentId, key);
  }

  get value(): AgentValues[Key] | null {
    return this.#value;
  }

  set(value: AgentValues[Key]): void {
    const { database, writes, agentId } = this.#store;
    if (value === this.#value) return;
    this.#value = value;
    writes.add(() => writeAgentValue(database, agentId, this.#key, value));
  }
}
