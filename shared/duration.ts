/** As written in an agent file: `500ms`, `1h30m`, `2 minutes`, or a bare number of seconds. */
export type Duration = string | number;

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
/** A timer set for longer than this fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

const UNITS: [RegExp, number][] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, SECOND_MS],
  [/^(m|mins?|minutes?)$/, MINUTE_MS],
  [/^(h|hrs?|hours?)$/, HOUR_MS],
  [/^(d|days?)$/, DAY_MS],
  [/^(w|weeks?)$/, 7 * DAY_MS],
];

const BARE_NUMBER = /^\d+(\.\d+)?$/;
const TERM = /(\d+(?:\.\d+)?)\s*([a-z]+)\s*/gy;

/** Milliseconds, or null when this is no duration. */
export function parseDuration(duration: Duration): number | null {
  const text = String(duration).trim().toLowerCase();
  if (BARE_NUMBER.test(text)) return Math.round(Number(text) * SECOND_MS);

  let totalMs = 0;
  let read = 0;
  for (const [term, amount, unit = ''] of text.matchAll(TERM)) {
    const unitMs = UNITS.find(([names]) => names.test(unit))?.[1];
    if (unitMs === undefined) return null;
    totalMs += Number(amount) * unitMs;
    read += term.length;
  }
  return read > 0 && read === text.length ? Math.round(totalMs) : null;
}

/** For a duration that a schema has accepted. `null`, a lifted limit, is endless. */
export function durationMs(duration: Duration | null): number {
  if (duration === null) return Infinity;
  const ms = parseDuration(duration);
  if (ms === null) throw new Error(`Unvalidated duration: ${String(duration)}`);
  return ms;
}

/** For people: `250 ms`, `1.5 s`, `24 s`, `5 min`, `1 h 30 min`, `2 d`. */
export function formatDuration(ms: number): string {
  if (ms < SECOND_MS) return `${String(Math.round(ms))} ms`;
  if (ms < 10 * SECOND_MS) return `${String(Math.round(ms / 100) / 10)} s`;
  const seconds = Math.round(ms / SECOND_MS);
  if (seconds <= 90) return `${String(seconds)} s`;
  if (seconds < 3600) return twoUnits(seconds, 60, 'min', 's');
  const minutes = Math.round(seconds / 60);
  if (minutes < 24 * 60) return twoUnits(minutes, 60, 'h', 'min');
  return twoUnits(Math.round(minutes / 60), 24, 'd', 'h');
}

function twoUnits(amount: number, perLarge: number, large: string, small: string): string {
  const whole = `${String(Math.floor(amount / perLarge))} ${large}`;
  return amount % perLarge === 0 ? whole : `${whole} ${String(amount % perLarge)} ${small}`;
}
