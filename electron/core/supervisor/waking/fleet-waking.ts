import type { Agent, AgentDefinition } from '../../../../shared/agent/definition.ts';
import type { Failure } from '../../../../shared/problem.ts';
import type { FleetParts } from '../fleet-parts.ts';

/** What the agents' triggers share. */
export class FleetWaking {
  constructor(_fleet: FleetParts) {}

  /** Once, in the owner of the data folder, after cut ticks were closed and before any agent runs. */
  supervise(): void {}

  /** Before a definition is stored. `current` is the agent that it would replace. */
  checkDefinition(_definition: AgentDefinition, _current: Agent | null): Failure | null {
    return null;
  }

  async close(): Promise<void> {}
}
