import { MINUTE_MS } from '../../../../shared/duration.ts';
import { formatCount, MEGABYTE } from '../../../../shared/format.ts';
import type { Child } from '../../interfaces/driver.ts';

/** Reading the process table costs more than a quick tick does. */
const CHECK_EVERY_MS = MINUTE_MS;

export interface SizeWatchNeeds {
  child: () => Pick<Child, 'memoryBytes'> | null;
  limitMb: () => number | null;
  onTooLarge: (why: string) => void;
}

/** Replaces a child that has grown too large. */
export class SizeWatch {
  readonly #needs: SizeWatchNeeds;
  #checkedAt = -Infinity;

  constructor(needs: SizeWatchNeeds) {
    this.#needs = needs;
  }

  /** Only after a turn, so that a limit below a new child's size cannot cause a loop of restarts. */
  async afterTurn(): Promise<void> {
    const [child, limitMb] = [this.#needs.child(), this.#needs.limitMb()];
    if (child === null || limitMb === null || performance.now() - this.#checkedAt < CHECK_EVERY_MS) return;
    this.#checkedAt = performance.now();
    const usedMb = Math.round((await child.memoryBytes()) / MEGABYTE);
    if (usedMb >= limitMb && child === this.#needs.child()) {
      this.#needs.onTooLarge(`the old one had grown to ${formatCount(usedMb)} MB`);
    }
  }
}
