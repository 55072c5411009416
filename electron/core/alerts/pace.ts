import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration.ts';
import type { Trouble } from './sender.ts';

const FIRST_GAP_MS = 5 * SECOND_MS;
/** A request has ten minutes by default. */
const LONGEST_URGENT_GAP_MS = MINUTE_MS;
/** Keeps the chattiest fleet well within the 250 messages a day of ntfy's free server. */
const LONGEST_GAP_MS = 10 * MINUTE_MS;

/** The first wait after a failure, which doubles, and the longest. */
const RETRIES: Record<Trouble['kind'], [number, number]> = {
  down: [2 * SECOND_MS, MINUTE_MS],
  busy: [10 * SECOND_MS, 10 * MINUTE_MS],
  refused: [MINUTE_MS, 30 * MINUTE_MS],
  rejected: [FIRST_GAP_MS, MINUTE_MS],
  shared: [FIRST_GAP_MS, MINUTE_MS],
};

export function retryWaitMs({ kind, waitMs }: Trouble, failures: number): number {
  if (waitMs !== undefined) return Math.min(Math.max(waitMs, SECOND_MS), DAY_MS);
  const [firstMs, longestMs] = RETRIES[kind];
  return Math.min(firstMs * 2 ** (failures - 1), longestMs);
}

/** When one channel may next be written to. The longer a storm lasts, the more of it each message gathers. */
export class Pace {
  #sentAt = -Infinity;
  #streak = 0;
  #failures = 0;
  #retryAt = -Infinity;

  get isFailing(): boolean {
    return this.#failures > 0;
  }

  nextAt(isUrgent: boolean): number {
    const gapMs = Math.min(FIRST_GAP_MS * 2 ** (this.#streak - 1), isUrgent ? LONGEST_URGENT_GAP_MS : LONGEST_GAP_MS);
    return Math.max(this.#streak === 0 ? -Infinity : this.#sentAt + gapMs, this.#retryAt);
  }

  sent(now: number): void {
    this.#streak = now - this.#sentAt > 2 * LONGEST_GAP_MS ? 1 : this.#streak + 1;
    this.#sentAt = now;
    this.recovered();
  }

  failed(trouble: Trouble, now: number): void {
    this.#retryAt = now + retryWaitMs(trouble, ++this.#failures);
  }

  recovered(): void {
    this.#failures = 0;
    this.#retryAt = -Infinity;
  }

  /** Someone who answers is awake, and waits for the next request. */
  answered(): void {
    this.#streak = 0;
  }
}
