import type { AgentDefinition } from '../agent/definition.ts';
import { fail, ok, type Result } from '../problem.ts';
import { triggersOf } from './trigger.ts';

type Linked = Pick<AgentDefinition, 'name' | 'triggers'>;

/** Refuses a definition that would, through the others, wake itself for ever. */
export function checkAfterCycle(agent: Linked, others: Linked[]): Result<null> {
  const byName = new Map([...others, agent].map((each) => [each.name, each]));
  const routes = new Map([[agent.name, [agent.name]]]);
  for (const [name, route] of routes) {
    for (const leader of leadersOf(byName.get(name))) {
      if (leader === agent.name) {
        const circle = [...route, leader].map((each) => `"${each}"`).join(' after ');
        return fail('bad-cycle', `The triggers form a cycle: ${circle}.`, 'Remove one of these "after" triggers.');
      }
      if (!routes.has(leader)) routes.set(leader, [...route, leader]);
    }
  }
  return ok(null);
}

/** The names of the agents that this one runs after. */
export function leadersOf(agent: Linked | undefined): string[] {
  return agent ? triggersOf(agent, 'after').map(({ after }) => after) : [];
}
