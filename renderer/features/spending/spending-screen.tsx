import { type ReactElement, useState } from 'react';
import { useMinute } from '../../state/clock.ts';
import { useFleet } from '../../state/fleet.ts';
import { useQuery } from '../../state/query.ts';
import { Page } from '../../ui/layout.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { RANGES } from '../fleet/ranges.ts';
import { AgentFilter } from '../status/agent-filter.tsx';
import { ESTIMATE_HINT } from '../status/spend-meter.tsx';
import { AgentTable } from './agent-table.tsx';
import { SpendingCharts } from './spending-charts.tsx';
import { SpendingFigures } from './spending-figures.tsx';

const MONTH_DAYS = 30;
const PERIODS = {
  today: RANGES.today,
  week: RANGES.week,
  month: {
    label: 'Month',
    step: 'day',
    edges: (nowMs: number) =>
      Array.from({ length: MONTH_DAYS + 1 }, (_, day) =>
        new Date(nowMs).setHours((day + 1 - MONTH_DAYS) * 24, 0, 0, 0),
      ),
    nameOf: (edgeMs: number) => new Date(edgeMs).toLocaleDateString('en-GB', { day: 'numeric', month: 'short' }),
  },
};
type Period = keyof typeof PERIODS;
const PERIOD_OPTIONS = Object.entries(PERIODS).map(([value, { label }]) => ({ value: value as Period, label }));

export function SpendingScreen(): ReactElement {
  const { agents, status, ledgerChanges } = useFleet();
  const [period, setPeriod] = useState<Period>('today');
  const [agentId, setAgentId] = useState<number>();
  const minute = useMinute();
  const { step, nameOf, edges: edgesAt } = PERIODS[period];
  const edges = edgesAt(minute);
  // A month of totals is too much to add up again at every tick.
  const version = period === 'month' ? minute : [...ledgerChanges.values()].join();
  const { value, problem } = useQuery('spending.totals', { edges }, version);

  const isChosen = (id: number): boolean => agentId === undefined || id === agentId;
  const bars = value?.map((rows) => rows.filter((row) => isChosen(row.agentId)));
  const chosen = [...agents.values()].filter(({ id }) => isChosen(id));
  const limitUsd = Math.min(
    status?.limitTodayUsd ?? Infinity,
    chosen.reduce((sum, { limitTodayUsd }) => sum + (limitTodayUsd ?? Infinity), chosen.length > 0 ? 0 : Infinity),
  );
  const actions = (
    <>
      <AgentFilter className="h-6.5 py-0 text-sm" value={agentId} onChange={setAgentId} />
      <Segmented label="Period" value={period} options={PERIOD_OPTIONS} onChange={setPeriod} />
    </>
  );
  return (
    <Page title="Spending" actions={actions}>
      {problem && <ProblemNotice problem={problem} />}
      <SpendingFigures rows={bars?.flat()} days={step === 'day' ? edges.length - 1 : 1} limitUsd={limitUsd} />
      <SpendingCharts bars={bars} labels={edges.slice(0, -1).map(nameOf)} step={step} limitUsd={limitUsd} />
      <AgentTable rows={bars?.flat() ?? []} agents={chosen} />
      <p className="text-sm text-muted">{ESTIMATE_HINT} Each agent’s limits are in its Settings tab.</p>
    </Page>
  );
}
