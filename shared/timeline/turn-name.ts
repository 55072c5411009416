import { formatCount } from '../format.ts';
import type { Entry } from '../ledger.ts';

const TURN_WORDS = { message: 'Your message', compact: 'Compaction', background: 'Background task', note: 'Note' };

export function turnName({ kind, number }: Pick<Entry, 'kind' | 'number'>): string {
  return kind === 'tick' ? `Tick ${formatCount(number ?? 0)}` : TURN_WORDS[kind];
}
