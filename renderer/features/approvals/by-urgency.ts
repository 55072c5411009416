import type { Approval } from '../../../shared/approval.ts';

/** Those that an agent is waiting for come first, the oldest on top. Of those that ran out, the newest is on top. */
export function byUrgency(a: Approval, b: Approval): number {
  const rank = ({ expired }: Approval): number => (expired ? 1 : 0);
  return rank(a) - rank(b) || (a.expired ? b.askedAt - a.askedAt : a.askedAt - b.askedAt);
}
