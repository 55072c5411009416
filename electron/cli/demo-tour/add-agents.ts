import type { AgentInput } from '../../../shared/agent/definition.ts';
import type { ApiClient } from '../../../shared/api/contract.ts';
import { runsUnasked } from '../../core/workplace/sandbox/runs-unasked.ts';
import { must } from '../failure.ts';

/** Gives their ids. The script fixes every command, so an agent that would be held for want of a sandbox goes without. */
export async function addDemoAgents(api: ApiClient, agents: AgentInput[]): Promise<number[]> {
  const ids: number[] = [];
  for (const input of agents) {
    const { id: agentId, definition } = must(await api.call('agents.put', input)).agent;
    ids.push(agentId);
    if (runsUnasked(definition) && must(await api.call('sandbox.view', { agentId })).problem !== null)
      must(await api.call('agents.update', { agentId, changes: { sandbox: false } }));
  }
  return ids;
}
