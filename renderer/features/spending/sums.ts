import type { Totals } from '../../../shared/api/spending.ts';
import { totalTokens } from '../../../shared/ledger.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export function sumOf(rows: Totals[], figure: (row: Totals) => number): number {
  return rows.reduce((sum, row) => sum + figure(row), 0);
}

export const usdOf = (rows: Totals[]): number => sumOf(rows, ({ costUsd, trialUsd }) => costUsd + trialUsd);
export const trialUsdOf = (rows: Totals[]): number => sumOf(rows, ({ trialUsd }) => trialUsd);
export const tokensOf = (rows: Totals[]): number => sumOf(rows, ({ tokens }) => totalTokens(tokens));

/** `1.2M`. */
export function formatCompact(count: number): string {
  return compact.format(count);
}
