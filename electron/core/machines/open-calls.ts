import { SECOND_MS } from '../../../shared/duration.ts';
import { fail, type Failure, type Result } from '../../../shared/problem.ts';

interface OpenCall {
  method: string;
  resolve: (result: Result<unknown>) => void;
}

/** How long a call waits for a line to come back and tell what became of it. */
const PATIENCE_MS = 30 * SECOND_MS;

/** The calls that a machine has not answered. None is ever sent twice. */
export class OpenCalls {
  readonly #machine: string;
  readonly #calls = new Map<number, OpenCall>();
  #patience: NodeJS.Timeout | undefined;

  constructor(machine: string) {
    this.#machine = machine;
  }

  add(id: number, method: string): Promise<Result<unknown>> {
    return new Promise((resolve) => this.#calls.set(id, { method, resolve }));
  }

  take(id: number): OpenCall | undefined {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    return call;
  }

  lineLost(): void {
    this.#patience ??= setTimeout(() => this.giveUp(), PATIENCE_MS);
  }

  /** The answers to those that had arrived are still to come. */
  lineResumed(lastArrivedId: number): void {
    this.#stopWaiting();
    for (const id of this.#calls.keys()) if (id > lastArrivedId) this.take(id)?.resolve(this.notDone());
  }

  /** Nobody is left who knows what became of them. */
  giveUp(): void {
    this.#stopWaiting();
    const unknown = fail(
      'unconfirmed',
      `The connection to ${this.#machine} was lost before it answered, so this may or may not have been done.`,
      'It is not sent again. Look at the agent before you repeat it.',
    );
    for (const id of this.#calls.keys()) this.take(id)?.resolve(unknown);
  }

  notDone(): Failure {
    const cause = `The connection to ${this.#machine} was lost, so this was not done.`;
    return fail('not-done', cause, 'Try again once it is back.');
  }

  #stopWaiting(): void {
    clearTimeout(this.#patience);
    this.#patience = undefined;
  }
}
