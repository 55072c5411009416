import type { ApiClient } from '../../../shared/api/contract.ts';
import type { AgentStatus } from '../../../shared/status.ts';

/** The agents as they are now, for a client of the API that acts on the whole fleet. */
export class FleetView {
  readonly #agents = new Map<number, AgentStatus>();
  readonly #listeners: (() => void)[] = [];

  get agents(): AgentStatus[] {
    return [...this.#agents.values()];
  }

  async follow(api: ApiClient): Promise<void> {
    api.onPushes((pushes) => {
      for (const push of pushes) {
        if (push.type === 'agent') this.#agents.set(push.status.id, push.status);
        else if (push.type === 'agent-removed') this.#agents.delete(push.agentId);
      }
      if (pushes.some(({ type }) => type === 'agent' || type === 'agent-removed')) this.#announce();
    });
    const listed = await api.call('agents.list', {});
    for (const status of listed.ok ? listed.value : []) this.#agents.set(status.id, status);
    this.#announce();
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}
