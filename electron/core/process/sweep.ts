import { setTimeout as delay } from 'node:timers/promises';
import { identity, type Family } from './family.ts';

/** Enough for a program to flush and exit, and short enough to finish within five seconds of the supervisor's death. */
const SWEEP_GRACE_MS = 1500;
/** What outlives SIGKILL this long is stuck in the kernel or runs as another user, and waiting will not help. */
const CONFIRM_MS = 5000;
/** Most end at once, and a restart waits for them. */
const FIRST_POLL_MS = 5;
const POLL_MS = 40;

/** Asks, waits, kills and confirms, looking afresh each time for what was forked meanwhile. Returns the survivors. */
export async function sweep(family: Family): Promise<number[]> {
  const asked = new Set<string>();
  let members = await family.members();
  const startedAtMs = performance.now();

  while (members.length > 0) {
    const elapsedMs = performance.now() - startedAtMs;
    for (const member of members) {
      if (elapsedMs >= SWEEP_GRACE_MS) sendSignal(member.pid, 'SIGKILL');
      else if (!asked.has(identity(member))) sendSignal(member.pid, 'SIGTERM');
      asked.add(identity(member));
    }
    await delay(Math.min(FIRST_POLL_MS + elapsedMs, POLL_MS));
    members = await family.members();
    if (elapsedMs >= SWEEP_GRACE_MS + CONFIRM_MS) break;
  }
  return members.map(({ pid }) => pid);
}

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // Already gone, or not ours to end. The next look tells which.
  }
}
