import { type KeyboardEvent, memo } from 'react';
import type { StripBar } from '../../../shared/api/timeline.ts';
import { formatCount, formatUsd } from '../../../shared/format.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { useLedgerChanges } from '../../state/fleet.ts';
import { openEntry } from '../../state/navigation.ts';
import { useQuery } from '../../state/query.ts';
import { OUTCOME_LOOKS } from './outcome-looks.ts';

/** What the dearest tick in the strip gains in height over a free one that also worked. */
const COST_PX = 7;
const BAR_PITCH_PX = 5;

interface TickStripProps {
  agentId: number;
  /** The most bars that it shows. A narrow strip drops the oldest. */
  length: number;
  isAsking: boolean;
}

/** One bar for each recent tick. A click, or the arrow keys and Enter, go to that tick. */
export const TickStrip = memo(function TickStrip({ agentId, length, isAsking }: TickStripProps) {
  const bars = useQuery('timeline.strip', { agentId, limit: length }, useLedgerChanges(agentId)).value ?? [];
  const today = useToday();
  const topUsd = Math.max(Number.MIN_VALUE, ...bars.map(({ costUsd }) => costUsd));
  return (
    <div
      role="toolbar"
      aria-label="Recent ticks"
      className="flex h-6 min-w-0 flex-row-reverse flex-wrap overflow-hidden"
      style={{ width: length * BAR_PITCH_PX }}
      onKeyDown={moveFocus}
    >
      {bars.toReversed().map((bar, age) => {
        const look = OUTCOME_LOOKS[bar.outcome ?? 'running'];
        const label = describeBar(bar, today);
        return (
          <button
            key={bar.entryId}
            aria-label={label}
            title={label}
            tabIndex={age === 0 ? 0 : -1}
            className="flex h-6 w-1.25 cursor-pointer items-end rounded-xs px-px -outline-offset-1 hover:bg-hover"
            onClick={() => {
              openEntry(agentId, bar.entryId);
            }}
          >
            <span
              className={`w-full rounded-[1px] ${bar.outcome === null && isAsking ? 'bg-warn-mark' : look.bar}`}
              style={{
                height: look.barPx + (bar.outcome === 'worked' ? Math.round((COST_PX * bar.costUsd) / topUsd) : 0),
              }}
            />
          </button>
        );
      })}
      {Array.from({ length: length - bars.length }, (_, index) => (
        <span key={index} className="mx-px h-6 w-0.75 border-b border-track" />
      ))}
    </div>
  );
});

function describeBar({ number, outcome, at, costUsd }: StripBar, today: number): string {
  const cost = costUsd > 0 ? `, about ${formatUsd(costUsd)}` : '';
  return `Tick ${formatCount(number)}: ${outcome ?? 'running'}, ${formatMoment(at, today)}${cost}`;
}

function moveFocus({ key, target }: KeyboardEvent): void {
  if (!(target instanceof HTMLElement)) return;
  const next = key === 'ArrowLeft' ? target.nextElementSibling : key === 'ArrowRight' && target.previousElementSibling;
  if (next instanceof HTMLButtonElement && next.offsetTop === target.offsetTop) next.focus();
}
