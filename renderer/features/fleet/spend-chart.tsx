import type { ReactElement } from 'react';
import type { Overview } from '../../../shared/api/overview.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { BarChart } from '../../ui/bar-chart.tsx';
import { seriesByAgent } from '../spending/agent-series.ts';
import { formatLimit } from '../status/spend-meter.tsx';
import { type RangeName, RANGES } from './ranges.ts';

interface SpendChartProps {
  range: RangeName;
  edges: number[];
  spending: Overview['spending'];
  agents: ReadonlyMap<number, AgentStatus>;
}

export function SpendChart({ range, edges, spending, agents }: SpendChartProps): ReactElement {
  const { step, nameOf } = RANGES[range];
  return (
    <BarChart
      title={`Spending by ${step}`}
      note="estimate"
      labels={edges.slice(0, -1).map(nameOf)}
      series={seriesByAgent(spending, agents)}
      format={formatLimit}
      emptyText="Nothing spent yet"
      height="h-16"
    />
  );
}
