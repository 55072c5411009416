import { z } from 'zod';
import { APP_DIED } from '../agent/lifecycle/verdict.ts';
import { recordUnseen } from '../agent/recording/record-unseen.ts';
import type { RunningAgent } from '../agent/running-agent.ts';
import type { AgentDriver } from '../interfaces/driver.ts';
import type { Ledger } from '../journal/ledger.ts';
import type { Spawner } from '../process/spawner.ts';
import type { Store } from '../store/agent-store.ts';
import { readDocument, writeDocument } from '../store/documents.ts';
import { listRunningEntries } from '../store/entries.ts';
import { lastEventAt } from '../store/events.ts';
import type { Trials } from '../trials/trials.ts';
import type { Spending } from './admission/spending.ts';

const LAUNCH_KEY = 'launch';
const launchSchema = z.object({ spawnerId: z.string().nullable().default(null) });

export interface RecoveryNeeds {
  store: Store;
  ledger: Ledger;
  spawner: Pick<Spawner, 'id' | 'sweepAbandoned'>;
  driver: Pick<AgentDriver, 'removeLeftovers'>;
  spending: Pick<Spending, 'add'>;
  agents: (Pick<RunningAgent, 'id' | 'unseen' | 'journal' | 'triggers' | 'changes'> & { trials: Trials })[];
}

/** Cleans up after a supervisor that was killed. Nothing may be started before this has finished. */
export async function recover({ store, ledger, spawner, driver, spending, agents }: RecoveryNeeds): Promise<void> {
  const { database, writes } = store;
  // Its reaper may still be at work, and two children must never share a conversation.
  const { spawnerId } = readDocument(database, LAUNCH_KEY, launchSchema);
  if (spawnerId !== null) await spawner.sweepAbandoned(spawnerId);
  driver.removeLeftovers();
  await Promise.all(agents.map(({ trials }) => trials.recover(spawnerId)));
  writes.add(() => {
    writeDocument(database, LAUNCH_KEY, { spawnerId: spawner.id });
  });

  for (const { id, unseen, journal } of agents) {
    const onSpend = (usd: number, at: number): void => spending.add(id, usd, at);
    await unseen.settle((spent) => {
      const cutOff = listRunningEntries(database).find((entry) => entry.agentId === id);
      if (cutOff === undefined) {
        recordUnseen(journal, spent, onSpend);
        return;
      }
      onSpend(spent.spend.costUsd, spent.at);
      ledger.charge(cutOff, spent.spend, spent.at);
    });
  }
  // A turn is closed as it is stored, so its charge must be stored first.
  writes.flush();
  for (const entry of listRunningEntries(database)) {
    ledger.close(entry, APP_DIED, lastEventAt(database, entry.id) ?? entry.startedAt);
  }
  writes.flush();
  for (const { triggers } of agents) triggers.queue.recover();
  await Promise.all(agents.map(({ changes }) => changes.recover()));
}

/** After a clean close, the next launch has nothing to look for. */
export function recordCleanClose({ database, writes }: Store): void {
  writes.add(() => {
    writeDocument(database, LAUNCH_KEY, { spawnerId: null });
  });
}
