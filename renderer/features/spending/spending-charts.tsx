import type { ReactElement } from 'react';
import type { Totals } from '../../../shared/api/spending.ts';
import { formatCount } from '../../../shared/format.ts';
import type { Outcome, Tokens } from '../../../shared/ledger.ts';
import { useFleet } from '../../state/fleet.ts';
import { BarChart } from '../../ui/bar-chart.tsx';
import { OUTCOME_LOOKS } from '../status/outcome-looks.ts';
import { formatLimit } from '../status/spend-meter.tsx';
import { seriesByAgent } from './agent-series.ts';
import { formatCompact, sumOf, usdOf } from './sums.ts';

const TOKEN_KINDS: [keyof Tokens, string, string][] = [
  ['output', 'Output', 'bg-accent'],
  ['input', 'Input', 'bg-accent/65'],
  ['cacheWrite', 'Cache write', 'bg-accent/35'],
  ['cacheRead', 'Cache read', 'bg-track'],
];
/** Skipped and missed ticks cost nothing, and their thousands would flatten these. */
const CHARTED_OUTCOMES: Outcome[] = ['worked', 'idle', 'interrupted', 'blocked', 'failed'];
const LABELS_ON_HALF_WIDTH = 7;

interface SpendingChartsProps {
  /** Undefined while they load. */
  bars: Totals[][] | undefined;
  labels: string[];
  step: string;
  /** For one day. */
  limitUsd: number;
}

export function SpendingCharts({ bars: loaded, labels, step, limitUsd }: SpendingChartsProps): ReactElement {
  const agents = useFleet((fleet) => fleet.agents);
  const bars = loaded ?? [];
  const valuesOf = (figure: (row: Totals) => number): number[] => bars.map((rows) => sumOf(rows, figure));
  const shares = bars.map((rows) => rows.map((row) => ({ agentId: row.agentId, usd: usdOf([row]) })));
  const limit = { value: limitUsd, label: `daily limit ${formatLimit(limitUsd)}` };
  const orLoading = (text: string): string => (loaded ? text : 'Adding up…');
  const small = { labels, format: formatCompact, height: 'h-24', maxLabels: LABELS_ON_HALF_WIDTH };
  return (
    <>
      <BarChart
        title={`Cost by ${step}`}
        note="estimate"
        labels={labels}
        series={seriesByAgent(shares, agents)}
        format={formatLimit}
        limit={step === 'day' && limitUsd < Infinity ? limit : undefined}
        emptyText={orLoading('Nothing spent in this period. Pick a longer one, or wake an agent.')}
        height="h-36"
      />
      <div className="grid gap-3.5 xl:grid-cols-2">
        <BarChart
          {...small}
          title="Tokens"
          series={TOKEN_KINDS.map(([kind, name, colour]) => ({
            name,
            colour,
            values: valuesOf(({ tokens }) => tokens[kind]),
          }))}
          emptyText={orLoading('No tokens used')}
        />
        <BarChart
          {...small}
          title="Outcomes"
          note={`${formatCount(sumOf(bars.flat(), ({ skipped }) => skipped))} skipped`}
          series={CHARTED_OUTCOMES.map((outcome) => ({
            name: OUTCOME_LOOKS[outcome].label,
            // The tick strip tells it from Blocked by its height, which a stack cannot.
            colour: outcome === 'interrupted' ? 'bg-warn-mark/45' : OUTCOME_LOOKS[outcome].bar,
            values: valuesOf((row) => row[outcome]),
          }))}
          emptyText={orLoading('No tick reached the model')}
        />
      </div>
    </>
  );
}
