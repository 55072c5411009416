import { HOUR_MS } from '../../../shared/duration.ts';

/** A timer cannot wait longer than 24 days. */
const LONGEST_WAIT_MS = HOUR_MS;

/** Rings no later than a time of the wall clock. It may ring earlier, and is then set again by whoever heard it. */
export class Alarm {
  readonly #ring: () => void;
  #timer: NodeJS.Timeout | undefined;
  #at = Infinity;

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  /** The deadline for silence moves on with every line, and that is not worth a new timer each time. */
  set(at: number): void {
    if (at === Infinity) this.clear();
    if (at >= this.#at) return;
    this.clear();
    this.#at = at;
    const ring = (): void => {
      this.#at = Infinity;
      this.#ring();
    };
    this.#timer = setTimeout(ring, Math.min(Math.max(at - Date.now(), 0), LONGEST_WAIT_MS));
  }

  /** Also for when the clock has jumped: a timer counts neither sleep nor a change of clock. */
  clear(): void {
    clearTimeout(this.#timer);
    this.#at = Infinity;
  }
}
