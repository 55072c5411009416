import { formatDuration, LONGEST_TIMER_MS } from '../../../../shared/duration.ts';
import type { Entry, TriggerKind, Verdict } from '../../../../shared/ledger.ts';
import type { Briefing } from '../../briefing/briefing.ts';
import type { ComingTurn, EndedCall, Step, TickStage } from '../../interfaces/tick-stage.ts';
import type { Journal } from '../../journal/journal.ts';
import { failed } from '../lifecycle/verdict.ts';
import type { StageFacts } from '../lifecycle/world.ts';

export interface StagesNeeds {
  /** In the order in which they run. */
  stages: TickStage[];
  journal: Pick<Journal, 'note'>;
  /** `doing` has changed. */
  onChange: () => void;
}

const TOO_LATE = Symbol('too late');

/** Runs an agent's stages, one after another, and waits for none past its deadline. */
export class Stages {
  /** The step that is running, in words. */
  doing: string | null = null;
  readonly #needs: StagesNeeds;
  #running = new AbortController();

  constructor(needs: StagesNeeds) {
    this.#needs = needs;
  }

  /** `turn` is the one that is running, if any. */
  facts(turn: Entry | undefined): StageFacts {
    const { stages } = this.#needs;
    const probeTimes = stages.flatMap((stage) => stage.probe?.()?.at ?? []);
    return {
      haveWorkBefore: (trigger) => stages.some((stage) => stage.before?.(trigger)),
      haveWorkAfter: () => turn !== undefined && stages.some((stage) => stage.after?.(turn)),
      probeAt: probeTimes.length === 0 ? null : Math.min(...probeTimes),
      needChild: stages.some((stage) => stage.needsChild?.()),
      doing: this.doing,
    };
  }

  /** Up to the first verdict. `answer` is not called once this is cancelled. */
  async before(trigger: TriggerKind, answer: (verdict: Verdict | null) => void): Promise<void> {
    const { signal } = (this.#running = new AbortController());
    let verdict: Verdict | null = null;
    for (const stage of this.#needs.stages) {
      const step = stage.before?.(trigger);
      if (!step) continue;
      const outcome = await this.#run(step, signal, step.run);
      verdict = outcome === TOO_LATE ? failed('timeout', describeLateness(step)) : outcome;
      if (verdict !== null || signal.aborted) break;
    }
    if (!signal.aborted) answer(verdict);
  }

  /** Runs the one that has been due longest. Always answers, since no turn begins until it has. */
  async probe(answer: () => void): Promise<void> {
    const { signal } = (this.#running = new AbortController());
    const [step] = this.#needs.stages.flatMap((stage) => stage.probe?.() ?? []).sort((a, b) => a.at - b.at);
    try {
      if (step) await this.#run(step, signal, step.run);
    } finally {
      answer();
    }
  }

  tell(turn: ComingTurn): Briefing {
    return this.#needs.stages.reduce<Briefing>((told, stage) => ({ ...told, ...stage.tell?.(turn) }), {});
  }

  begin(turn: Entry, { isOpening }: { isOpening: boolean }): Briefing {
    const told = this.tell({ kind: turn.kind, trigger: turn.trigger, isOpening });
    for (const stage of this.#needs.stages) stage.begin?.(turn);
    return told;
  }

  called(call: EndedCall): void {
    for (const stage of this.#needs.stages) stage.called?.(call);
  }

  async after(turn: Entry, modelsVerdict: Verdict): Promise<Verdict> {
    const { signal } = (this.#running = new AbortController());
    let verdict = modelsVerdict;
    for (const stage of this.#needs.stages) {
      const step = stage.after?.(turn);
      if (!step) continue;
      const outcome = await this.#run(step, signal, (stepSignal) => step.run(verdict, stepSignal));
      if (outcome === TOO_LATE) this.#needs.journal.note('warning', describeLateness(step));
      else verdict = outcome;
    }
    return verdict;
  }

  ended(turn: Entry): void {
    for (const stage of this.#needs.stages) stage.ended?.(turn);
  }

  cancel(): void {
    this.#running.abort();
    this.doing = null;
  }

  async #run<Value>(
    { doing, timeoutMs }: Step,
    cancelled: AbortSignal,
    run: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value | typeof TOO_LATE> {
    const deadline = new AbortController();
    const late = Promise.withResolvers<typeof TOO_LATE>();
    const timer = setTimeout(
      () => {
        late.resolve(TOO_LATE);
        deadline.abort();
      },
      Math.min(timeoutMs, LONGEST_TIMER_MS),
    );
    this.doing = doing;
    this.#needs.onChange();
    try {
      return await Promise.race([late.promise, run(AbortSignal.any([cancelled, deadline.signal]))]);
    } finally {
      clearTimeout(timer);
      // A step that was cancelled may end after the next has begun.
      if (cancelled === this.#running.signal) this.doing = null;
    }
  }
}

function describeLateness({ doing, timeoutMs }: Step): string {
  return `${doing} took more than ${formatDuration(timeoutMs)}, and was given up`;
}
