import { SECOND_MS } from '../../../shared/duration.ts';

const BEAT_MS = SECOND_MS;
/** Timers run this late on a busy machine. */
const SLACK_MS = 2 * SECOND_MS;
const BEATS_PER_ZONE_CHECK = 30;

/** Notices sleep and changes of clock or time zone, by a pulse that they interrupt. */
export class ClockWatch {
  readonly #onJump: (byMs: number) => void;
  #pulse: NodeJS.Timeout | null = null;
  #seenAt = Date.now();
  #beats = 0;
  #zoneOffset = new Date().getTimezoneOffset();

  constructor(onJump: (byMs: number) => void) {
    this.#onJump = onJump;
  }

  start(): void {
    this.#seenAt = Date.now();
    this.#pulse = setInterval(() => {
      if (++this.#beats % BEATS_PER_ZONE_CHECK === 0) rereadTimeZone();
      this.check();
    }, BEAT_MS).unref();
  }

  /** Also call it before acting on the time: after a sleep, any timer may be the first to fire. */
  check(): void {
    if (this.#pulse === null) return;
    const now = Date.now();
    const zoneOffset = new Date(now).getTimezoneOffset();
    const gapMs = now - this.#seenAt;
    const isNewZone = zoneOffset !== this.#zoneOffset;
    this.#seenAt = now;
    this.#zoneOffset = zoneOffset;
    if (gapMs > BEAT_MS + SLACK_MS || gapMs < -SLACK_MS) this.#onJump(gapMs);
    if (isNewZone) this.#onJump(0);
  }

  stop(): void {
    if (this.#pulse) clearInterval(this.#pulse);
    this.#pulse = null;
  }
}

/** Node keeps the zone that it started in until TZ is touched. */
function rereadTimeZone(): void {
  if (process.env.TZ === undefined) delete process.env.TZ;
}
