import type { ApiClient } from '../../../shared/api/contract.ts';
import { machineOf, type MachineStatus } from '../../../shared/machines.ts';
import type { AgentStatus } from '../../../shared/status.ts';

/** The agents as they are now, for a client of the API that acts on the whole fleet. */
export class FleetView {
  readonly #agents = new Map<number, AgentStatus>();
  readonly #listeners: (() => void)[] = [];
  #machines: MachineStatus[] = [];

  /** Those that are lost with no agent known, which no agent's state can speak for. */
  get unseenMachines(): number {
    const known = new Set(this.#agents.keys().map(machineOf));
    return this.#machines.filter(({ number, state }) => state === 'lost' && !known.has(number)).length;
  }

  get agents(): AgentStatus[] {
    return [...this.#agents.values()];
  }

  async follow(api: ApiClient): Promise<void> {
    api.onPushes((pushes) => {
      for (const push of pushes) {
        if (push.type === 'agent') this.#agents.set(push.status.id, push.status);
        else if (push.type === 'agent-removed') this.#agents.delete(push.agentId);
        else if (push.type === 'machines') this.#machines = push.machines;
      }
      if (pushes.some(({ type }) => ['agent', 'agent-removed', 'machines'].includes(type))) this.#announce();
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
