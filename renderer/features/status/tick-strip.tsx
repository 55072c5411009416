import { type KeyboardEvent, memo, type ReactElement, useState } from 'react';
import type { StripBar } from '../../../shared/api/timeline.ts';
import { describeCheck, type TickCheck } from '../../../shared/checks.ts';
import { formatCount, formatUsd } from '../../../shared/format.ts';
import { NOTIFIED } from '../../../shared/news.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { useLedgerChanges } from '../../state/fleet.ts';
import { useLastAnswer } from '../../state/last-answers.ts';
import { openEntry } from '../../state/navigation.ts';
import { useQuery } from '../../state/query.ts';
import { lookOf } from './outcome-looks.ts';

/** What the dearest tick in the strip gains in height over a free one that also worked. */
const COST_PX = 7;
const BAR_PITCH_PX = 5;
const BAR_WIDTH_PX = 3;
const HEIGHT_PX = 24;
/** A check's mark stands above its bar, and is taller the worse the result. */
const MARK_GAP_PX = 1;

interface TickStripProps {
  agentId: number;
  /** The most bars that it shows. A narrow strip drops the oldest. */
  length: number;
  isAsking: boolean;
  /** For a list of strips: older bars get their buttons once the pointer or the focus comes. */
  isOneOfMany?: boolean;
}

/** One bar for each recent tick. A click, or the arrow keys and Enter, go to that tick. */
export const TickStrip = memo(function TickStrip({ agentId, length, isAsking, isOneOfMany = false }: TickStripProps) {
  const { value } = useQuery('timeline.strip', { agentId, limit: length }, useLedgerChanges(agentId));
  const bars = useLastAnswer(isOneOfMany ? `strip ${agentId}` : 'strip', `${agentId} ${length}`, value) ?? [];
  const today = useToday();
  const [hasAllButtons, setHasAllButtons] = useState(!isOneOfMany);
  const newestFirst = bars.toReversed();
  return (
    <div
      role="toolbar"
      aria-label="Recent ticks"
      className="relative flex h-6 min-w-0 flex-row-reverse flex-wrap overflow-hidden"
      style={{ width: length * BAR_PITCH_PX }}
      onPointerEnter={() => setHasAllButtons(true)}
      onFocus={() => setHasAllButtons(true)}
      onKeyDown={moveFocus}
    >
      {newestFirst.slice(0, hasAllButtons ? length : 1).map((bar, age) => (
        <BarButton key={bar.entryId} {...bar} agentId={agentId} today={today} isNewest={age === 0} />
      ))}
      <Bars newestFirst={newestFirst} length={length} isAsking={isAsking} />
    </div>
  );
});

/** It takes the bar field by field, so that a new tick does not write every other tick's label again. */
const BarButton = memo(function BarButton(props: StripBar & { agentId: number; today: number; isNewest: boolean }) {
  const label = describeBar(props, props.today);
  return (
    <button
      aria-label={label}
      title={label}
      tabIndex={props.isNewest ? 0 : -1}
      className="h-6 w-1.25 cursor-pointer rounded-xs -outline-offset-1 hover:bg-hover"
      onClick={() => {
        openEntry(props.agentId, props.entryId);
      }}
    />
  );
});

/** One path for each colour: an element for each bar would be most of the All agents screen. */
function Bars(props: { newestFirst: StripBar[]; length: number; isAsking: boolean }): ReactElement {
  const { newestFirst, length, isAsking } = props;
  const topUsd = Math.max(Number.MIN_VALUE, ...newestFirst.map(({ costUsd }) => costUsd));
  const paths = new Map<string, string>();
  for (let age = 0; age < length; age++) {
    const bar = newestFirst[age];
    const leftPx = (length - 1 - age) * BAR_PITCH_PX + 1;
    const draw = (fill: string, footPx: number, heightPx: number): void => {
      paths.set(fill, `${paths.get(fill) ?? ''}M${leftPx} ${footPx}v${-heightPx}h${BAR_WIDTH_PX}v${heightPx}z`);
    };
    const mark = bar?.outcome && bar.check ? markOf(bar.check) : null;
    const { fill, heightPx } = shapeOf(bar, topUsd, isAsking);
    const barPx = Math.min(heightPx, HEIGHT_PX - (mark ? mark.heightPx + MARK_GAP_PX : 0));
    draw(fill, HEIGHT_PX, barPx);
    if (mark) draw(mark.fill, HEIGHT_PX - barPx - MARK_GAP_PX, mark.heightPx);
  }
  return (
    <svg aria-hidden width={length * BAR_PITCH_PX} height={HEIGHT_PX} className="pointer-events-none absolute right-0">
      {[...paths].map(([fill, path]) => (
        <path key={fill} className={fill} d={path} />
      ))}
    </svg>
  );
}

function shapeOf(bar: StripBar | undefined, topUsd: number, isAsking: boolean): { fill: string; heightPx: number } {
  if (bar === undefined) return { fill: 'fill-track', heightPx: 1 };
  const { fill, barPx } = lookOf(bar);
  return {
    fill: bar.outcome === null && isAsking ? 'fill-warn-mark' : fill,
    heightPx: barPx + (bar.outcome === 'worked' ? Math.round((COST_PX * bar.costUsd) / topUsd) : 0),
  };
}

function markOf({ result, changedTests }: TickCheck): { fill: string; heightPx: number } {
  if (result === 'failed') return { fill: 'fill-bad-mark', heightPx: 6 };
  return result === 'passed' && !changedTests
    ? { fill: 'fill-good-mark', heightPx: 2 }
    : { fill: 'fill-warn-mark', heightPx: 4 };
}

function describeBar(bar: StripBar, today: number): string {
  const { number, outcome, at, costUsd, check } = bar;
  const cost = costUsd > 0 ? `, about ${formatUsd(costUsd)}` : '';
  const checked = outcome && check ? `, check ${describeCheck(check)}` : '';
  const ending = bar.reasonCode === NOTIFIED ? 'told you' : (outcome ?? 'running');
  return `Tick ${formatCount(number)}: ${ending}${checked}, ${formatMoment(at, today)}${cost}`;
}

function moveFocus({ key, target }: KeyboardEvent): void {
  if (!(target instanceof HTMLElement)) return;
  const next = key === 'ArrowLeft' ? target.nextElementSibling : key === 'ArrowRight' && target.previousElementSibling;
  if (next instanceof HTMLButtonElement && next.offsetTop === target.offsetTop) next.focus();
}
