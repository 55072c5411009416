import { setTimeout as delay } from 'node:timers/promises';
import { SECOND_MS } from '../../../../shared/duration.ts';
import { addSpend, NO_SPEND, type Spend, totalTokens } from '../../../../shared/ledger.ts';
import type { TurnResult } from '../../interfaces/child-messages.ts';

/** A reading takes about 5 ms. Should one ever hang, tools and Stop must not hang with it. */
const LONGEST_WAIT_MS = 3 * SECOND_MS;
/** The agents of a workflow spend without a word on stdout. */
const POLL_MS = 5 * SECOND_MS;

/** Sums of the same dollars in another order differ by less. */
const ROUNDING_USD = 1e-9;

type Charge = (spend: Spend) => void;

/**
 * Turns one child's running totals into charges. Readings between replies charge as the turn goes, so that limits
 * act in mid-tick and a crash loses no spending. Each result then charges what its own figure has beyond them.
 */
export class CostMeter {
  readonly #readTotal: () => Promise<Spend | null>;
  /** The CLI's total at its last result. Null while that is unknown. */
  #base: Spend | null;
  #chargedSinceBase = NO_SPEND;
  #results = 0;
  #reading: Promise<void> | null = null;
  #owed: Promise<void> | null = null;
  #poll: NodeJS.Timeout | undefined;

  constructor(readTotal: () => Promise<Spend | null>, totalAtStart: Spend | null) {
    this.#readTotal = readTotal;
    this.#base = totalAtStart;
  }

  read(charge: Charge): void {
    const results = this.#results;
    const reading = this.#readTotal().then((total) => {
      if (this.#reading === reading) this.#reading = null;
      if (this.#owed === reading) this.#owed = null;
      // A result that came meanwhile has settled it, and may have reset the total.
      if (total !== null && this.#base !== null && results === this.#results) {
        this.#chargeUpTo(addSpend(total, this.#base, -1), charge);
      }
    });
    this.#reading = reading;
  }

  /** Reads now and then, until it is called with null. */
  poll(charge: Charge | null): void {
    clearInterval(this.#poll);
    if (charge) this.#poll = setInterval(() => this.read(charge), POLL_MS).unref();
  }

  /** From now on, `caughtUp` waits for the reading that is under way. */
  oweLatest(): void {
    this.#owed = this.#reading;
  }

  /** Holding tools until then keeps the overshoot of a limit to two replies, and normally takes no time. */
  async caughtUp(): Promise<void> {
    if (this.#owed !== null) await Promise.race([this.#owed, delay(LONGEST_WAIT_MS, undefined, { ref: false })]);
  }

  settle({ spend, total }: TurnResult, charge: Charge): void {
    this.#results += 1;
    this.#chargeUpTo(spend, charge);
    this.#chargedSinceBase = NO_SPEND;
    this.#base = total;
  }

  #chargeUpTo(sinceBase: Spend, charge: Charge): void {
    const more = noLessThanNothing(addSpend(sinceBase, this.#chargedSinceBase, -1));
    if (totalTokens(more.tokens) === 0 && more.costUsd < ROUNDING_USD) return;
    this.#chargedSinceBase = addSpend(this.#chargedSinceBase, more);
    charge(more);
  }
}

/** A figure that the CLI has rounded may lie below an exact one from before. */
function noLessThanNothing({ costUsd, tokens }: Spend): Spend {
  return {
    costUsd: Math.max(0, costUsd),
    tokens: {
      input: Math.max(0, tokens.input),
      output: Math.max(0, tokens.output),
      cacheRead: Math.max(0, tokens.cacheRead),
      cacheWrite: Math.max(0, tokens.cacheWrite),
    },
  };
}
