import type { AgentStatus } from '../../../shared/status.ts';
import type { Series } from '../../ui/bar-chart.tsx';

/** For the agents that spent most. The colours of status are not among them. */
const COLOURS = ['bg-accent', 'bg-teal', 'bg-violet'];

const DELETED_AGENT = 'a deleted agent';

interface Share {
  agentId: number;
  usd: number;
}

/** A series for each of the agents that spent most, and one for all the others together. */
export function seriesByAgent(bars: Share[][], agents: ReadonlyMap<number, AgentStatus>): Series[] {
  const sum = (shares: Share[]): number => shares.reduce((total, { usd }) => total + usd, 0);
  const valuesOf = (fits: (id: number) => boolean): number[] =>
    bars.map((shares) => sum(shares.filter(({ agentId }) => fits(agentId))));
  const named = [...Map.groupBy(bars.flat(), ({ agentId }) => agentId)]
    .sort(([, a], [, b]) => sum(b) - sum(a))
    .slice(0, COLOURS.length)
    .map(([agentId]) => agentId)
    // So that two agents keep their colours when one overtakes the other.
    .sort((a, b) => a - b);
  return [
    ...named.map((id, index) => ({
      name: agents.get(id)?.name ?? DELETED_AGENT,
      colour: COLOURS[index] ?? '',
      values: valuesOf((other) => other === id),
    })),
    { name: 'others', colour: 'bg-faint', values: valuesOf((id) => !named.includes(id)) },
  ];
}
