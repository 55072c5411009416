import type { Agent, AgentDefinition } from '../../../../shared/agent/definition.ts';
import type { Entry } from '../../../../shared/ledger.ts';
import type { Failure, Problem } from '../../../../shared/problem.ts';
import { checkAfterCycle, leadersOf } from '../../../../shared/triggers/after-cycle.ts';
import type { AgentRunner } from '../agent-runner.ts';
import type { FleetParts } from '../fleet-parts.ts';
import { fleetWarnings } from './warnings.ts';
import { Webhooks } from './webhooks.ts';

/** What the agents' triggers share. */
export class FleetWaking {
  readonly webhooks: Webhooks;
  readonly #fleet: FleetParts;

  constructor(fleet: FleetParts) {
    this.#fleet = fleet;
    this.webhooks = new Webhooks(fleet);
  }

  /** Once, in the owner of the data folder, after cut ticks were closed and before any agent runs. */
  supervise(): void {
    for (const { parts } of this.#fleet.runners.values()) parts.waking.queue.recover();
    this.webhooks.open();
  }

  /** Before a definition is stored. `current` is the agent that it would replace. */
  checkDefinition(definition: AgentDefinition, current: Agent | null): Failure | null {
    // Its followers keep following it under a new name.
    const others = this.#agents()
      .filter(({ id }) => id !== current?.id)
      .map((other) => following(other.definition, current?.definition.name, definition.name));
    const checked = checkAfterCycle(definition, others);
    return checked.ok ? null : checked;
  }

  renamed(from: string, to: string): void {
    for (const runner of this.#followersOf(from)) {
      this.#fleet.redefine(runner, following(runner.agent.definition, from, to));
    }
  }

  worked(leader: Agent, { summary, reason }: Entry): void {
    const { name } = leader.definition;
    for (const { state, parts } of this.#followersOf(name)) {
      if (state.want === 'stopped') continue;
      parts.waking.queue.acceptSoon({ kind: 'after', label: name, payload: summary ?? reason ?? '' });
    }
  }

  warningsFor(agent: Agent): Problem[] {
    return fleetWarnings(agent, this.#agents(), ({ id }) => this.#fleet.runners.get(id)?.state.want === 'stopped');
  }

  close(): Promise<void> {
    return this.webhooks.close();
  }

  #agents(): Agent[] {
    return [...this.#fleet.runners.values()].map(({ agent }) => agent);
  }

  #followersOf(name: string): AgentRunner[] {
    return [...this.#fleet.runners.values()].filter(({ agent }) => leadersOf(agent.definition).includes(name));
  }
}

function following(definition: AgentDefinition, from: string | undefined, to: string): AgentDefinition {
  const triggers = definition.triggers.map((each) => ('after' in each && each.after === from ? { after: to } : each));
  return { ...definition, triggers };
}
