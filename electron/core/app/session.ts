import { type CheckedParams, contract, type MethodName } from '../../../shared/api/contract.ts';
import type { Push } from '../../../shared/api/push.ts';
import { isRecord } from '../../../shared/mcp/json-tree.ts';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { validate } from '../../../shared/validate.ts';
import type { WriteQueue } from '../store/write-queue.ts';
import type { Session } from './core.ts';
import type { ApiHandlers } from './handlers.ts';
import { PushBatch } from './push-batch.ts';

type AnyHandler = (params: unknown, withdrawn?: AbortSignal) => Result<unknown> | Promise<Result<unknown>>;

export interface SessionNeeds {
  handlers: ApiHandlers;
  writes: WriteQueue;
  /** Each client's, which the core publishes to. */
  batches: Set<PushBatch>;
  isClosing: () => boolean;
  log: (message: string) => void;
}

export function openSession({ handlers, writes, batches, isClosing, log }: SessionNeeds): Session {
  const listeners = new Set<(pushes: Push[]) => void>();
  const batch = new PushBatch((pushes) => {
    for (const listener of listeners) listener(pushes);
  });
  batches.add(batch);
  const closed = new AbortController();

  async function receive(method: unknown, params: unknown, lineEnded = closed.signal): Promise<Result<unknown>> {
    if (!isMethod(method))
      return fail('bad-method', `There is no method ${String(method)}.`, 'Update Tickwork, and restart it.');
    if (isClosing()) return fail('closing', 'Tickwork is closing.', 'Try again once it is back.');
    const checked = validate(contract[method].params, params);
    if (!checked.ok) return checked;
    try {
      // A snapshot includes all that happened before it, and no older push arrives after it.
      writes.flush();
      const answer = await handle(method, checked.value, lineEnded);
      writes.flush();
      batch.flush();
      return answer;
    } catch (error) {
      return explain(method, error, { writes, log });
    }
  }

  function handle(method: MethodName, params: unknown, lineEnded: AbortSignal): ReturnType<AnyHandler> {
    const withdrawn = isRecord(params) && params.whileConnected === true ? lineEnded : undefined;
    if (method !== 'watch') return (handlers[method] as AnyHandler)(params, withdrawn);
    const { timelines, raw } = params as CheckedParams<'watch'>;
    batch.watched = { timelines: new Set(timelines), raw: new Set(raw) };
    return ok(null);
  }

  return {
    receive,
    call: receive as Session['call'],
    onPushes: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close: () => {
      closed.abort();
      batch.flush();
      batches.delete(batch);
      listeners.clear();
    },
  };
}

function isMethod(method: unknown): method is MethodName {
  return typeof method === 'string' && Object.hasOwn(contract, method);
}

function explain(method: string, error: unknown, { writes, log }: Pick<SessionNeeds, 'writes' | 'log'>): Result<never> {
  const problem = error instanceof Error && 'errcode' in error ? writes.report(error) : null;
  if (problem) return { ok: false, problem };
  log(`${method} failed: ${error instanceof Error ? String(error.stack) : String(error)}`);
  return fail(
    'internal',
    `Tickwork hit a fault of its own: ${messageOf(error)}.`,
    'Try again. The details are in tickwork.log in the data folder.',
  );
}
