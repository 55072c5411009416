import { randomUUID } from 'node:crypto';
import type { Approval } from '../../../../shared/approval.ts';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import type { FleetParts } from '../fleet-parts.ts';

export type PersonsAnswer =
  { type: 'allow' } | { type: 'deny'; reason: string | null } | { type: 'expired' } | { type: 'withdrawn' };

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The calls of all agents that wait for a person. */
export class FleetTooling {
  readonly #fleet: FleetParts;
  readonly #waiting = new Map<string, { approval: Approval; settle: (answer: PersonsAnswer) => void }>();

  constructor(fleet: FleetParts) {
    this.#fleet = fleet;
  }

  /** Once, in the owner of the data folder, after recovery and before any agent runs. */
  supervise(): void {
    this.#publish();
  }

  list(): Approval[] {
    return [...this.#waiting.values()].map(({ approval }) => approval);
  }

  ask(request: Omit<Approval, 'id'>, withdrawn: AbortSignal): Promise<PersonsAnswer> {
    const approval = { ...request, id: randomUUID() };
    return new Promise((resolve) => {
      const settle = (answer: PersonsAnswer): void => {
        clearTimeout(timer);
        if (this.#waiting.delete(approval.id)) this.#publish();
        resolve(answer);
      };
      const waitMs = Math.min((approval.expiresAt ?? Infinity) - Date.now(), LONGEST_TIMER_MS);
      const timer = setTimeout(settle, waitMs, { type: 'expired' });
      withdrawn.addEventListener('abort', () => {
        settle({ type: 'withdrawn' });
      });
      this.#waiting.set(approval.id, { approval, settle });
      this.#publish();
    });
  }

  answer(id: string, answer: PersonsAnswer): Result<null> {
    const waiting = this.#waiting.get(id);
    if (!waiting) return fail('not-waiting', 'That call is no longer waiting.', 'See the timeline for how it ended.');
    waiting.settle(answer);
    return ok(null);
  }

  #publish(): void {
    this.#fleet.journal.announce({ type: 'approvals', approvals: this.list() });
  }
}
