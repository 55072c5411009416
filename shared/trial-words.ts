import type { TrialCall, TrialCell } from './api/trials.ts';
import { counted } from './format.ts';

export const COLD_COST = 'A run finds its conversation uncached, so it may cost more than a live tick would.';

/** What left the machine, or would have. */
export function sendsOf({ calls }: TrialCell): TrialCall[] {
  return calls.filter(({ isSent, answer }) => isSent && answer !== 'refused');
}

/** Where a live tick would have gone differently, or would have been stopped. */
export function doubtsOf({ column, calls, caveats }: TrialCell): string[] {
  if (column === 'record') return [];
  const counts: [TrialCall[], string][] = [
    [calls.filter(({ answer }) => answer === 'stand-in'), 'got a stand-in answer'],
    [calls.filter(({ answer }) => answer === 'refused'), 'refused'],
    [calls.filter(({ needsApproval }) => needsApproval), 'would ask you first'],
  ];
  const ofCalls = counts.flatMap(([{ length }, what]) => (length > 0 ? `${counted(length, 'call')} ${what}` : []));
  return [...ofCalls, ...caveats];
}
