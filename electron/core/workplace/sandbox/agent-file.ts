import type { AgentStore } from '../../store/agent-store.ts';
import { readAgentValue, writeAgentValue } from '../../store/agent-values.ts';

/** Remembers which file an agent was last read from. */
export class AgentFile {
  path: string | null;
  readonly #store: AgentStore;

  constructor(store: AgentStore) {
    this.#store = store;
    this.path = readAgentValue(store.database, store.agentId, 'agentFile');
  }

  set(path: string): void {
    const { database, writes, agentId } = this.#store;
    this.path = path;
    writes.add(() => writeAgentValue(database, agentId, 'agentFile', path));
  }
}
