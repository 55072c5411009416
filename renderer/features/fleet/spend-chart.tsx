import type { ReactElement } from 'react';
import type { Overview } from '../../../shared/api/overview.ts';
import { formatUsd } from '../../../shared/format.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { type RangeName, RANGES } from './ranges.ts';

/** The two agents that spent most, and then all the others together. */
const SERIES_COLOURS = ['bg-accent', 'bg-teal'];
const MAX_AXIS_LABELS = 8;

interface SpendChartProps {
  range: RangeName;
  edges: number[];
  spending: Overview['spending'];
  agents: ReadonlyMap<number, AgentStatus>;
}

export function SpendChart({ range, edges, spending, agents }: SpendChartProps): ReactElement {
  const { step, nameOf } = RANGES[range];
  const series = seriesOf(spending, agents);
  const topUsd = Math.max(0, ...spending.map(total));
  const labelEvery = Math.ceil(spending.length / MAX_AXIS_LABELS);
  return (
    <section aria-label="Spending" className="card px-3.5 py-2.5">
      <div className="flex items-center gap-3">
        <h2 className="font-semibold whitespace-nowrap">Spending by {step}</h2>
        <span className="flex-1 truncate text-muted">
          {topUsd > 0 ? `estimate · peak ${formatUsd(topUsd)}` : 'nothing yet'}
        </span>
        {series.map(({ name, colour }) => (
          <span key={colour} className="flex max-w-48 items-center gap-1.5">
            <span className={`size-2.5 shrink-0 rounded-xs ${colour}`} />
            <span className="truncate">{name}</span>
          </span>
        ))}
      </div>
      <div className="mt-2 flex h-22 gap-1.5">
        {spending.map((shares, index) => {
          const name = nameOf(edges[index] ?? 0);
          const label = `${name}: ${formatUsd(total(shares))}`;
          return (
            <div key={index} role="img" aria-label={label} title={label} className="min-w-0 flex-1">
              <div className="flex h-17 flex-col-reverse border-b">
                {series.map(({ colour, includes }) => (
                  <div
                    key={colour}
                    className={colour}
                    style={{ height: `${(100 * total(shares.filter(includes))) / topUsd}%` }}
                  />
                ))}
              </div>
              {index % labelEvery === 0 && <p className="pt-1 text-xs whitespace-nowrap text-muted">{name}</p>}
            </div>
          );
        })}
      </div>
    </section>
  );
}

type Share = Overview['spending'][number][number];

interface Series {
  name: string;
  colour: string;
  includes: (share: Share) => boolean;
}

function total(shares: Share[]): number {
  return shares.reduce((sum, { usd }) => sum + usd, 0);
}

function seriesOf(spending: Overview['spending'], agents: ReadonlyMap<number, AgentStatus>): Series[] {
  const byAgent = Map.groupBy(
    spending.flat().filter(({ usd }) => usd > 0),
    ({ agentId }) => agentId,
  );
  const ranked = [...byAgent].sort(([, a], [, b]) => total(b) - total(a)).map(([agentId]) => agentId);
  const named = SERIES_COLOURS.flatMap((colour, rank): Series[] => {
    const id = ranked[rank];
    if (id === undefined) return [];
    return [
      {
        name: agents.get(id)?.name ?? 'a deleted agent',
        colour,
        includes: ({ agentId }: Share) => agentId === id,
      },
    ];
  });
  const others = {
    name: 'others',
    colour: 'bg-faint',
    includes: (share: Share) => !named.some(({ includes }) => includes(share)),
  };
  return ranked.length > named.length ? [...named, others] : named;
}
