import type { Stretches } from './stretches.ts';

interface Needs {
  stretches: Pick<Stretches, 'begin' | 'handTo' | 'end'>;
  inLine: (work: () => Promise<void>) => Promise<void>;
  isOn: () => boolean;
  hasBackgroundTasks: () => boolean;
}

/** An entry's id, or background commands that have no turn yet. */
type Writer = number | 'tasks' | null;

/** Turns can overlap, and each change must belong to one. The turn that Tickwork sent comes first. */
export class TurnFollower {
  readonly #needs: Needs;
  readonly #turns: Record<'own' | 'background', number | null> = { own: null, background: null };
  readonly #pauses = new Set<Promise<unknown>>();
  #writer: Writer = null;
  #switching: Promise<void> = Promise.resolve();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  isFollowing(entryId: number): boolean {
    return this.#writer === entryId;
  }

  /** Resolves once the snapshots that this calls for are taken. */
  set(kind: 'own' | 'background', entryId: number | null): Promise<void> {
    this.#turns[kind] = entryId;
    return this.#follow();
  }

  /** What changes meanwhile is no turn's doing. */
  async pause<Value>(work: () => Promise<Value>): Promise<Value> {
    const { promise: over, resolve: end } = Promise.withResolvers<undefined>();
    this.#pauses.add(over);
    try {
      await this.#follow();
      return await work();
    } finally {
      this.#pauses.delete(over);
      void this.#follow();
      end(undefined);
    }
  }

  /** Resolves once a write would be caught, and given to the right turn. */
  async ready(): Promise<void> {
    while (this.#pauses.size > 0) await Promise.all(this.#pauses);
    await this.#switching;
  }

  #follow(): Promise<void> {
    const { stretches, inLine } = this.#needs;
    const [from, to] = [this.#writer, this.#writerNow()];
    if (from === to) return this.#switching;
    const isHandedOn = from === 'tasks' && to === this.#turns.background;
    this.#writer = to;
    this.#switching = inLine(async () => {
      if (isHandedOn && to !== null) return stretches.handTo(to);
      await stretches.end();
      if (to !== null) await stretches.begin(to === 'tasks' ? null : to);
    });
    return this.#switching;
  }

  #writerNow(): Writer {
    const { isOn, hasBackgroundTasks } = this.#needs;
    if (this.#pauses.size > 0 || !isOn()) return null;
    return this.#turns.own ?? this.#turns.background ?? (hasBackgroundTasks() ? 'tasks' : null);
  }
}
