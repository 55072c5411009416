import { type AgentStatus, needsUser } from '../../../shared/status.ts';

const GROUPS = ['Needs you', 'Connection lost', 'Running', 'Paused', 'Done', 'Stopped'] as const;
const byName = new Intl.Collator(undefined, { numeric: true });

/** Those that need the user first. Within a group the order is by name, so that rows do not move with every tick. */
export function groupAgents(agents: ReadonlyMap<number, AgentStatus>): { title: string; members: AgentStatus[] }[] {
  const asks = ({ state }: AgentStatus): number => Number(state === 'needs-you');
  const sorted = [...agents.values()].sort((a, b) => asks(b) - asks(a) || byName.compare(a.name, b.name));
  return GROUPS.map((title) => ({ title, members: sorted.filter((agent) => groupOf(agent) === title) })).filter(
    ({ members }) => members.length > 0,
  );
}

function groupOf(agent: AgentStatus): (typeof GROUPS)[number] {
  if (agent.state === 'unreachable') return 'Connection lost';
  if (needsUser(agent)) return 'Needs you';
  if (agent.state === 'done') return 'Done';
  return ({ running: 'Running', paused: 'Paused', stopped: 'Stopped' } as const)[agent.want];
}
