import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { insertAgent } from '../../electron/core/store/agents.ts';
import { type Database, openDatabase } from '../../electron/core/store/database.ts';
import { WriteQueue } from '../../electron/core/store/write-queue.ts';
import { Journal } from '../../electron/core/supervisor/journal.ts';
import { definitionSchema } from '../../shared/agent/definition.ts';
import type { EventBody } from '../../shared/events.ts';
import { NO_SPEND, type Outcome } from '../../shared/ledger.ts';
import { temporaryFolder } from './temporary-folder.ts';

/** A real database, written through the real journal, on a clock that the test sets with `at`. */
export function history() {
  const { root, folder } = temporaryFolder();
  const opened = openDatabase(join(root, 'tickwork.db'));
  if (!opened.ok) throw new Error(opened.problem.cause);
  const database = opened.value;
  const writes = new WriteQueue(database, () => undefined, console.error);
  const journal = new Journal(database, writes, () => undefined);
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => {
    vi.useRealTimers();
    writes.close();
    database.close();
  });

  const addAgent = (name: string) =>
    insertAgent(database, definitionSchema.parse({ name, folder, prompt: 'Tick.' }), 0).id;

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
