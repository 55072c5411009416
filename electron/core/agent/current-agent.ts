import { isDeepStrictEqual } from 'node:util';
import type { Agent, AgentDefinition } from '../../../shared/agent/definition.ts';
import { onlyAddsHosts } from '../../../shared/sandbox/rules.ts';
import type { TriggerSource } from '../interfaces/trigger-source.ts';
import { FIXED_AT_START } from './child/launcher.ts';
import type { Input } from './lifecycle/inputs.ts';
import { type Policy, policyOf } from './lifecycle/policy.ts';
import type { AgentState } from './lifecycle/state.ts';

/** The agent's definition as it stands, and what follows from it. */
export class CurrentAgent {
  stored: Agent;
  policy: Policy;
  /** Grows with each change, so that a client knows to fetch the definition again. */
  revision = 1;
  readonly #sources: TriggerSource[];

  constructor(stored: Agent, sources: TriggerSource[]) {
    this.stored = stored;
    this.policy = policyOf(stored.definition, sources);
    this.#sources = sources;
  }

  readonly definition = (): AgentDefinition => this.stored.definition;

  /** Gives the definition that it had. */
  replace(stored: Agent): AgentDefinition {
    const before = this.stored.definition;
    this.stored = stored;
    this.policy = policyOf(stored.definition, this.#sources);
    this.revision += 1;
    return before;
  }
}

/** What the lifecycle must be told of an edit. */
export function inputsForEdit(before: AgentDefinition, after: AgentDefinition, { conversation }: AgentState): Input[] {
  const differs = (key: keyof AgentDefinition): boolean => !isDeepStrictEqual(before[key], after[key]);
  const inputs: Input[] = [];
  const fixed = FIXED_AT_START.filter(differs).filter(
    (key) => key !== 'sandbox' || !onlyAddsHosts(before.sandbox, after.sandbox),
  );
  if (fixed.length > 0) inputs.push({ type: 'child-outdated', why: `its ${fixed.join(' and ')} changed` });
  // A conversation about one folder would mislead in another.
  if (differs('folder') && conversation.sessionId !== null) inputs.push({ type: 'action', action: 'clear' });
  if (differs('activeHours')) inputs.push({ type: 'hours-changed', before: before.activeHours });
  return [...inputs, { type: differs('triggers') ? 'schedule-changed' : 'look-again' }];
}
