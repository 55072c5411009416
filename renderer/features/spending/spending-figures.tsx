import type { ReactElement } from 'react';
import type { Totals } from '../../../shared/api/spending.ts';
import { formatCount, formatUsd } from '../../../shared/format.ts';
import { Figure } from '../fleet/fleet-figures.tsx';
import { formatCents, formatLimit } from '../status/spend-meter.tsx';
import { formatCompact, sumOf, tokensOf, trialUsdOf, usdOf } from './sums.ts';

const percent = new Intl.NumberFormat('en', { style: 'percent' });

interface SpendingFiguresProps {
  /** Undefined while they load. */
  rows: Totals[] | undefined;
  days: number;
  /** For one day. */
  limitUsd: number;
}

export function SpendingFigures({ rows: loaded, days, limitUsd }: SpendingFiguresProps): ReactElement {
  const rows = loaded ?? [];
  const [usd, tokens] = [usdOf(rows), tokensOf(rows)];
  const worked = sumOf(rows, (row) => row.worked);
  const failed = sumOf(rows, (row) => row.failed);
  const cached = sumOf(rows, (row) => row.tokens.cacheRead);
  const ofLimit = limitUsd < Infinity ? `of ${formatLimit(limitUsd)} in limits` : 'with no limit';
  return (
    <dl className="grid grid-cols-4 gap-2.5 lg:gap-3.5">
      <Figure
        label="Spent (estimate)"
        value={loaded && formatCents(usd)}
        note={days === 1 ? ofLimit : `${formatCents(usd / days)} a day`}
      />
      <Figure
        label="Tokens"
        value={loaded && formatCompact(tokens)}
        note={tokens > 0 ? `${percent.format(cached / tokens)} from cache` : undefined}
      />
      <Figure
        label="Ticks that acted"
        value={loaded && formatCount(worked)}
        note={`${failed === 0 ? 'none' : formatCount(failed)} failed`}
      />
      <Figure
        label="Per tick that acted"
        value={worked > 0 ? formatUsd((usd - trialUsdOf(rows)) / worked) : undefined}
        note="estimate"
      />
    </dl>
  );
}
