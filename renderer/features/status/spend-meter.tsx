import type { ReactElement } from 'react';
import { formatUsd } from '../../../shared/format.ts';
import type { FleetStatus } from '../../../shared/status.ts';
import { Meter } from '../../ui/meter.tsx';

export const ESTIMATE_HINT = 'Estimated by Claude Code from list prices. Your bill may differ.';

/** Only an amount under a cent keeps more digits, so that a column of them lines up. */
export function formatCents(usd: number): string {
  return formatUsd(usd < 0.01 ? usd : Math.round(usd * 100) / 100);
}

/** `~$0.06`, where there is no room for the word. */
export function formatEstimate(usd: number): string {
  return `~${formatCents(usd)}`;
}

/** `$10`, `$2.50`. */
export function formatLimit(usd: number): string {
  return formatUsd(usd).replace(/\.00$/, '');
}

export function SpendMeter(props: {
  label: string;
  spending: Pick<FleetStatus, 'spentTodayUsd' | 'limitTodayUsd'>;
}): ReactElement {
  const { spentTodayUsd: spent, limitTodayUsd: limit } = props.spending;
  return (
    <Meter
      label={props.label}
      title={ESTIMATE_HINT}
      text={limit === null ? formatCents(spent) : `${formatCents(spent)} of ${formatLimit(limit)}`}
      share={limit === null ? null : limit === 0 ? 1 : spent / limit}
    />
  );
}
