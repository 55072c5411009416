import type { Agent, AgentDefinition, AgentInput } from '../../shared/agent/definition.ts';
import type { Result } from '../../shared/problem.ts';
import { call } from './api.ts';
import { updateAgent } from './definitions.ts';
import { toast, toastProblem } from './toasts.ts';

type Revision = (definition: AgentDefinition) => Partial<AgentInput>;

let lastRevision: Promise<unknown> = Promise.resolve();

/** Each revision starts from the stored definition and waits its turn, so quick clicks never undo one another. */
export function reviseAgent(agentId: number, revision: Revision): Promise<Result<Agent>> {
  const revised = lastRevision.then(async () => {
    const agent = await call('agents.get', { agentId });
    return agent.ok ? updateAgent(agentId, revision(agent.value.definition)) : agent;
  });
  lastRevision = Promise.allSettled([revised]);
  return revised;
}

/** `reviseAgent`, for a click: a failure is shown as a toast, and so is `done` after a success. */
export async function attemptRevision(agentId: number, revision: Revision, done?: string): Promise<boolean> {
  const result = await reviseAgent(agentId, revision);
  if (!result.ok) toastProblem(result.problem);
  else if (done !== undefined) toast(done);
  return result.ok;
}
