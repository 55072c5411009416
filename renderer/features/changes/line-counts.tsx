import type { ReactElement } from 'react';
import { formatCount } from '../../../shared/format.ts';

/** `+12 −3`, without a side that is 0. */
export function LineCounts({ added, removed }: { added: number; removed: number }): ReactElement {
  return (
    <span className="shrink-0 text-sm whitespace-nowrap tabular-nums empty:hidden">
      {added > 0 && <span className="text-good">+{formatCount(added)}</span>}
      {added > 0 && removed > 0 && ' '}
      {removed > 0 && <span className="text-bad">−{formatCount(removed)}</span>}
    </span>
  );
}
