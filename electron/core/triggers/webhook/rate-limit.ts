import { SECOND_MS } from '../../../../shared/duration.ts';

/** Admits so many calls for each key in any one second. A refused call does not count. */
export function createRateLimit(perSecond: number): (key: string) => boolean {
  const admittedByKey = new Map<string, number[]>();
  return (key) => {
    const now = performance.now();
    const recent = (admittedByKey.get(key) ?? []).filter((at) => now - at < SECOND_MS);
    if (recent.length >= perSecond) return false;
    admittedByKey.set(key, [...recent, now]);
    return true;
  };
}
