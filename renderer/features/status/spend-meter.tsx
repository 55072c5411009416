import type { ReactElement } from 'react';
import { formatUsd } from '../../../shared/format.ts';
import type { FleetStatus } from '../../../shared/status.ts';
import { Meter } from '../../ui/meter.tsx';

export const ESTIMATE_HINT = 'Estimated by Claude Code from list prices. Your bill may differ.';

/** `~$0.06`. Only an amount under a cent keeps more digits. */
export function formatEstimate(usd: number): string {
  return `~${formatUsd(usd < 0.01 ? usd : Math.round(usd * 100) / 100)}`;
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
      text={limit === null ? formatUsd(spent) : `${formatUsd(spent)} of ${formatLimit(limit)}`}
      share={limit === null ? null : limit === 0 ? 1 : spent / limit}
    />
  );
}
