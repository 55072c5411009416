import { addSpend, NO_SPEND, type Spend, type Tokens, totalTokens } from '../../../../shared/ledger.ts';
import type { TranscriptUsage } from '../../interfaces/driver.ts';

/**
 * What the transcripts have beyond what was charged. Tokens that Claude Code left unpriced cost what it has charged
 * for others: in the same conversations, or else in the first of `samples` that has any.
 */
export function owedSpend(used: TranscriptUsage, charged: Spend, samples: Spend[]): Spend {
  const more = addSpend({ costUsd: used.costUsd ?? 0, tokens: used.tokens }, charged, -1);
  if (totalTokens(more.tokens) <= 0) return NO_SPEND;
  const tokens = {
    input: Math.max(0, more.tokens.input),
    output: Math.max(0, more.tokens.output),
    cacheRead: Math.max(0, more.tokens.cacheRead),
    cacheWrite: Math.max(0, more.tokens.cacheWrite),
  };
  if (used.costUsd !== null) return { costUsd: Math.max(0, more.costUsd), tokens };
  const sample = [used.priced, ...samples].find((each) => totalTokens(each.tokens) > 0);
  return { costUsd: sample ? (sample.costUsd * weigh(tokens)) / weigh(sample.tokens) : 0, tokens };
}

/** In input tokens. Models differ far more in their prices than in these proportions. */
function weigh({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + 5 * output + 0.1 * cacheRead + 1.25 * cacheWrite;
}
