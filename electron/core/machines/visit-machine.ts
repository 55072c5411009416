import type { ApiClient } from '../../../shared/api/contract.ts';
import type { Push } from '../../../shared/api/push.ts';
import { HERE } from '../../../shared/machines.ts';
import { ok, type Problem, type Result } from '../../../shared/problem.ts';
import type { Remote } from '../app/socket-client.ts';
import type { Dialer } from './greeting.ts';
import { Link } from './link.ts';

export type Visited = Omit<Remote, 'announceWindow'>;

/**
 * One machine by itself, with its own ids, for a command. It fails if the first attempt does. After that a cut is
 * mended, and `closed` resolves only where pushes were missed. `onLine` hears of a loss, and with null of its end.
 */
export function visitMachine(dialer: Dialer, onLine?: (lost: Problem | null) => void): Promise<Result<Visited>> {
  const first = Promise.withResolvers<Result<Visited>>();
  const closed = Promise.withResolvers<undefined>();
  const listeners = new Set<(pushes: Push[]) => void>();
  let hasConnected = false;

  const link: Link = new Link({
    dialer,
    number: HERE,
    onConnected({ isResumed, owner }) {
      if (hasConnected) onLine?.(null);
      if (hasConnected && !isResumed) closed.resolve(undefined);
      hasConnected = true;
      const call = link.call.bind(link) as ApiClient['call'];
      first.resolve(ok({ owner, call, onPushes, closed: closed.promise, close }));
    },
    onLost(problem, seenAt) {
      if (!hasConnected) void close().then(() => first.resolve({ ok: false, problem }));
      else if (seenAt !== null) onLine?.(problem);
    },
    onPushes(pushes) {
      for (const listener of listeners) listener(pushes);
    },
  });

  function onPushes(listener: (pushes: Push[]) => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  function close(): Promise<void> {
    closed.resolve(undefined);
    return link.close();
  }

  return first.promise;
}
