import { z } from 'zod';
import { readDocument, writeDocument } from '../store/documents.ts';
import { listRunningEntries } from '../store/entries.ts';
import { lastEventAt } from '../store/events.ts';
import type { Fleet } from './fleet.ts';
import { APP_DIED } from './lifecycle/verdict.ts';
import { recordUnseen } from './recording/record-unseen.ts';
import { UnseenSpending } from './recording/unseen-spending.ts';
import { removeAbandonedSessionFiles } from './take-over/session-files.ts';

const LAUNCH_KEY = 'launch';
const launchSchema = z.object({ spawnerId: z.string().nullable().default(null) });

/** Cleans up after a supervisor that was killed. Nothing may be started before this has finished. */
export async function recover({ services, journal, runners, spending }: Fleet): Promise<void> {
  const { database, writes, spawner, log } = services;
  // Its reaper may still be at work, and two children must never share a conversation.
  const { spawnerId } = readDocument(database, LAUNCH_KEY, launchSchema);
  if (spawnerId !== null) await spawner.sweepAbandoned(spawnerId);
  removeAbandonedSessionFiles(services.dataFolder);
  writes.add(() => {
    writeDocument(database, LAUNCH_KEY, { spawnerId: spawner.id });
  });

  for (const agentId of runners.keys()) {
    await new UnseenSpending(agentId, database, writes, log).settle((unseen) => {
      const cutOff = listRunningEntries(database).find((entry) => entry.agentId === agentId);
      spending.add(agentId, unseen.spend.costUsd, unseen.at);
      if (cutOff) journal.charge(cutOff, unseen.spend, unseen.at);
      else recordUnseen(journal, unseen);
    });
  }
  // A turn is closed as it is stored, so its charge must be stored first.
  writes.flush();
  for (const entry of listRunningEntries(database)) {
    journal.close(entry, APP_DIED, lastEventAt(database, entry.id) ?? entry.startedAt);
  }
  writes.flush();
}

/** After a clean close, the next launch has nothing to look for. */
export function recordCleanClose({ services: { database, writes } }: Fleet): void {
  writes.add(() => {
    writeDocument(database, LAUNCH_KEY, { spawnerId: null });
  });
}
