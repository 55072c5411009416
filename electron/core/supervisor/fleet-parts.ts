import type { Agent, AgentDefinition } from '../../../shared/agent/definition.ts';
import type { Result } from '../../../shared/problem.ts';
import type { Accounts } from './admission/accounts.ts';
import type { Spending } from './admission/spending.ts';
import type { AgentRunner } from './agent-runner.ts';
import type { ClockWatch } from './clock-watch.ts';
import type { Journal } from './journal.ts';
import type { Services } from './services.ts';
import type { FleetTooling } from './tooling/fleet-tooling.ts';
import type { FleetWaking } from './waking/fleet-waking.ts';

/** What the agents of a fleet share. */
export interface FleetParts {
  readonly services: Services;
  readonly runners: ReadonlyMap<number, AgentRunner>;
  readonly journal: Journal;
  readonly clock: ClockWatch;
  readonly spending: Spending;
  readonly accounts: Accounts;
  readonly tooling: FleetTooling;
  readonly waking: FleetWaking;
  spend: (agentId: number, usd: number, at: number) => void;
  /** An agent has given up a working slot, or its place in the queue for one. */
  slotFreed: () => void;
  redefine: (runner: AgentRunner, definition: AgentDefinition) => Result<Agent>;
}
