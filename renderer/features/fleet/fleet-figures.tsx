import type { ReactElement } from 'react';
import type { Overview } from '../../../shared/api/overview.ts';
import { formatCount } from '../../../shared/format.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { useFleet } from '../../state/fleet.ts';
import { useMemory } from '../../state/memory.ts';
import { formatMemory } from '../status/memory-meter.tsx';
import { formatCents, formatLimit } from '../status/spend-meter.tsx';

interface FleetFiguresProps {
  overview: Overview | undefined;
  agents: AgentStatus[];
  /** Limits are daily, so only today's spending can be set against them. */
  isToday: boolean;
}

export function FleetFigures({ overview, agents, isToday }: FleetFiguresProps): ReactElement {
  const fleetLimitUsd = useFleet((fleet) => fleet.status?.limitTodayUsd ?? Infinity);
  const limitUsd = Math.min(
    fleetLimitUsd,
    agents.reduce((sum, { limitTodayUsd }) => sum + (limitTodayUsd ?? Infinity), 0),
  );
  const spentUsd = overview?.spending.flat().reduce((sum, { usd }) => sum + usd, 0);
  const ticks = overview?.ticks;
  const memory = useMemory();
  const count = (fits: (agent: AgentStatus) => boolean): string => formatCount(agents.filter(fits).length);
  const parked = count(({ state }) => state === 'parked');
  return (
    <dl className="grid grid-cols-4 gap-2.5 lg:gap-3.5">
      <Figure
        label="Ticks that acted"
        value={ticks && formatCount(ticks.worked)}
        note={ticks && `${ticks.failed === 0 ? 'none' : formatCount(ticks.failed)} failed`}
      />
      <Figure label="Model calls avoided" value={ticks && formatCount(ticks.gated)} note="by gates" />
      <Figure
        label="Spent (estimate)"
        value={spentUsd === undefined ? undefined : formatCents(spentUsd)}
        note={isToday && limitUsd < Infinity ? `of ${formatLimit(limitUsd)} in limits` : undefined}
      />
      <Figure
        label="Memory"
        value={memory && formatMemory(memory.reduce((sum, { bytes }) => sum + bytes, 0))}
        note={`${count(({ pid }) => pid !== null)} running${parked === '0' ? '' : `, ${parked} parked`}`}
      />
    </dl>
  );
}

export function Figure({ label, value = '–', note }: { label: string; value?: string; note?: string }): ReactElement {
  return (
    <div className="card px-3 py-3 lg:px-4">
      <dt className="truncate text-muted">{label}</dt>
      <dd className="flex flex-wrap items-baseline gap-x-3 text-muted max-lg:flex-col">
        <span className="text-2xl font-semibold text-ink tabular-nums">{value}</span> {note}
      </dd>
    </div>
  );
}
