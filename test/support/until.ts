import { setTimeout as delay } from 'node:timers/promises';

const POLL_MS = 25;
// Only bounds a failure. Shorter than a test's own limit, so that the error can say what was awaited.
const TIMEOUT_MS = 60_000;

/** Waits until `condition` gives something truthy, and returns that. */
export async function until<Value>(
  condition: () => Value | Promise<Value>,
  { timeoutMs = TIMEOUT_MS, describe = (): string => condition.toString() } = {},
): Promise<NonNullable<Value>> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (performance.now() > deadline) throw new Error(`Gave up waiting for: ${describe()}`);
    await delay(POLL_MS);
  }
}
