import type { Spend } from '../../../shared/ledger.ts';

/** The price of each kind of token, against one of input. They are alike for all models. */
const WEIGHTS = { output: 5, cacheRead: 0.1, cacheWrite: 1.25 };

/** What the tick cost, and the price of caching its conversation anew, which the tick itself found cached. */
export function estimateUsd({ costUsd, tokens }: Spend, calls: number): number {
  const { input, output, cacheRead, cacheWrite } = tokens;
  const weight = input + output * WEIGHTS.output + cacheRead * WEIGHTS.cacheRead + cacheWrite * WEIGHTS.cacheWrite;
  if (weight === 0) return costUsd;
  const conversation = cacheRead / (calls + 1);
  return costUsd * (1 + (conversation * (WEIGHTS.cacheWrite - WEIGHTS.cacheRead)) / weight);
}
