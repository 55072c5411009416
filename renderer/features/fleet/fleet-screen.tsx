import { type ReactElement, useState } from 'react';
import { useMinute } from '../../state/clock.ts';
import { useFleet } from '../../state/fleet.ts';
import { useLastAnswer } from '../../state/last-answers.ts';
import { useQuery } from '../../state/query.ts';
import { Page, Section } from '../../ui/layout.tsx';
import { lazily } from '../../ui/lazily.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { AwayReport } from '../away/away-report.tsx';
import { Inbox } from '../inbox/inbox.tsx';
import { LostMachines } from '../machines/machine-state.tsx';
import { groupAgents } from '../status/agent-groups.ts';
import { FleetFigures } from './fleet-figures.tsx';
import { FleetList } from './fleet-list.tsx';
import { type RangeName, RANGES } from './ranges.ts';
import { SpendChart } from './spend-chart.tsx';

// Its templates bring every schema with them.
const Welcome = lazily(async () => (await import('../first-run/welcome.tsx')).Welcome);

const RANGE_OPTIONS = Object.entries(RANGES).map(([value, { label }]) => ({ value: value as RangeName, label }));

export function FleetScreen(): ReactElement {
  const { agents, ledgerChanges } = useFleet();
  const [range, setRange] = useState<RangeName>('today');
  const edges = RANGES[range].edges(useMinute());
  const { value, problem } = useQuery('fleet.overview', { edges }, [...ledgerChanges.values()].join());
  const known = useLastAnswer('overview', edges.join(), value);
  const overview = problem ? undefined : known;
  const ordered = groupAgents(agents).flatMap(({ members }) => members);

  if (ordered.length === 0) return <Welcome />;
  return (
    <Page title="All agents">
      {problem && <ProblemNotice problem={problem} />}
      <LostMachines />
      <Inbox />
      <AwayReport />
      <div className="-mb-2 flex items-center justify-between">
        <h2 className="font-semibold">Totals</h2>
        <Segmented label="Period" value={range} options={RANGE_OPTIONS} onChange={setRange} />
      </div>
      <FleetFigures overview={overview} agents={ordered} isToday={range === 'today'} />
      <Section title="Agents">
        <FleetList agents={ordered} overview={overview} />
      </Section>
      <SpendChart range={range} edges={edges} spending={overview?.spending ?? []} agents={agents} />
    </Page>
  );
}
