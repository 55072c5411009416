import { onTestFinished, vi } from 'vitest';
import type { Database } from '../../electron/core/store/database.ts';
import type { EventBody } from '../../shared/events.ts';
import { NO_SPEND, type Outcome } from '../../shared/ledger.ts';
import { emptyLedger } from './ledger.ts';

/** A real database, written through the real journal, on a clock that the test sets with `at`. */
export function history() {
  const { database, writes, journal, addAgent } = emptyLedger();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());

  function tick(agentId: number, events: EventBody[], { outcome = 'worked' as Outcome, usd = 0, ...words } = {}) {
    let entry = journal.open({ agentId, kind: 'tick', promptVersion: 1 });
    for (const event of events) journal.append(entry, event);
    entry = journal.charge(entry, { costUsd: usd, tokens: { ...NO_SPEND.tokens, input: 10, output: 1 } }, Date.now());
    const { summary = null, reason = 'Ended' } = words;
    const ended = journal.close({ ...entry, summary }, { outcome, reasonCode: outcome, reason });
    writes.flush();
    return ended;
  }

  return { database, journal, addAgent, tick, flush: () => writes.flush(), at: (ms: number) => vi.setSystemTime(ms) };
}

/** Each query that `work` runs, with the steps of its plan. */
export function queriesOf(database: Database, work: () => unknown) {
  const spies = (['all', 'get', 'number'] as const).map((method) => vi.spyOn(database, method));
  work();
  const calls = spies.flatMap((spy) => spy.mock.calls);
  for (const spy of spies) spy.mockRestore();
  return calls.map(([sql, ...values]) => ({
    sql,
    plan: database.all<{ detail: string }>(`EXPLAIN QUERY PLAN ${sql}`, ...values).map(({ detail }) => detail),
  }));
}
