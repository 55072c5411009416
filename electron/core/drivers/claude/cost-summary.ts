import { addSpend, NO_SPEND, type Spend } from '../../../../shared/ledger.ts';

const DOLLARS = /cost:\s+\$(\d+\.(\d+))/;
const MODEL_LINE = /(\S+) input, (\S+) output, (\S+) cache read, (\S+) cache write/g;
const UNITS: Partial<Record<string, number>> = { k: 1e3, m: 1e6, b: 1e9 };

/**
 * Reads the text of `/cost`. Its figures are rounded, so this gives the least that they can stand for, and an exact
 * figure can only add to it. Null for a text that it does not know.
 */
export function readCostSummary(text: string): Spend | null {
  const [, dollars, decimals] = DOLLARS.exec(text) ?? [];
  const models = [...text.matchAll(MODEL_LINE)].map((line) => line.slice(1).map(leastCount));
  if (dollars === undefined || decimals === undefined || models.length === 0) return null;
  if (models.flat().some(Number.isNaN)) return null;
  const costUsd = Math.max(0, Number(dollars) - 0.5 / 10 ** decimals.length);
  return models.reduce<Spend>(
    (sum, [input = 0, output = 0, cacheRead = 0, cacheWrite = 0]) =>
      addSpend(sum, { costUsd: 0, tokens: { input, output, cacheRead, cacheWrite } }),
    { ...NO_SPEND, costUsd },
  );
}

/** `812`, or rounded to one decimal as in `25.1k`. */
function leastCount(figure: string): number {
  const unit = UNITS[figure.slice(-1)];
  return unit === undefined ? Number(figure) : Math.round((Number(figure.slice(0, -1)) - 0.05) * unit);
}
