import type { EventOf } from '../../../../shared/events.ts';
import type { Allowance } from '../lifecycle/world.ts';
import type { OpenTurn } from './open-turn.ts';

/** What a tick or a message has used, with all that followed from it. */
export interface TurnAllowance extends Allowance {
  turn: OpenTurn;
}

/** Traces what the child does unasked to the tick or message that it follows from. */
export class Allowances {
  /** Of the latest turn that Tickwork sent. */
  latest: TurnAllowance | null = null;
  /** Of the background work that last showed itself. The CLI has only one total, so this is who pays for its growth. */
  active: TurnAllowance | null = null;
  /** By the call that started them, oldest first. */
  readonly #tasks = new Map<string, { allowance: TurnAllowance; callsModel: boolean }>();
  /** Of a task that has ended, until the model has been told. */
  #ofReport: TurnAllowance | null = null;
  /** Of the turn that the main thread is taking unasked. */
  #ofMainThread: TurnAllowance | null = null;

  begin(allowance: TurnAllowance): void {
    this.latest = allowance;
    this.active = this.atModel()[0] ?? allowance;
  }

  of(turn: OpenTurn): TurnAllowance | null {
    if (turn.entry.kind === 'background') return this.active ?? this.latest;
    return this.latest?.turn === turn ? this.latest : null;
  }

  taskChanged({ id, status }: EventOf<'task'>, turn: OpenTurn): void {
    if (id === null) return;
    if (status === 'started') {
      const allowance = this.of(turn);
      if (allowance) this.#tasks.set(id, { allowance, callsModel: !turn.ranCommand(id) });
    } else {
      this.#ofReport ??= this.#tasks.get(id)?.allowance ?? null;
      this.#tasks.delete(id);
    }
  }

  subagentActed(callId: string): void {
    this.active = this.#tasks.get(callId)?.allowance ?? this.active;
  }

  mainThreadReplied(turn: OpenTurn): void {
    if (turn.entry.kind === 'background') this.active = this.#ofMainThread ??= this.#ofReport ?? this.of(turn);
    this.#ofReport = null;
  }

  /** What comes next with no sign of its cause is a workflow's doing, or that of a hook of this turn. */
  mainThreadEnded(): void {
    this.active = this.ofModelTasks()[0] ?? this.#ofMainThread ?? this.latest;
    this.#ofMainThread = null;
  }

  /** Of the subagents and workflows that are running. A command spends nothing until it reports. */
  ofModelTasks(): TurnAllowance[] {
    return [...this.#tasks.values()].filter(({ callsModel }) => callsModel).map(({ allowance }) => allowance);
  }

  /** Of the background work that is known to be using the model. */
  atModel(): TurnAllowance[] {
    return [...(this.#ofMainThread ? [this.#ofMainThread] : []), ...this.ofModelTasks()];
  }

  tasksGone(): void {
    this.#tasks.clear();
  }

  childGone(): void {
    this.tasksGone();
    this.active = this.#ofReport = this.#ofMainThread = null;
  }
}
