import type { Check, OnBreak } from '../../../shared/agent/check.ts';
import { type CheckEvent, type CommandRun, type TickCheck } from '../../../shared/checks.ts';
import { type Entry, totalTokens, type Verdict } from '../../../shared/ledger.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Hold } from '../../../shared/status.ts';
import type { Briefing } from '../briefing/briefing.ts';
import type { ComingTurn, StepAfter, StepBefore, TickStage } from '../interfaces/tick-stage.ts';
import type { Journal } from '../journal/journal.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { changedTests, type Scripts, scriptsOf } from './changed-tests.ts';
import type { Files } from './files.ts';
import { Kept } from './kept.ts';
import type { Outcome, Runs } from './runs.ts';
import { deadlineFor, isCalledOff, limitsOf, problemOf, quoted, runLive } from './turn-runs.ts';

export interface CheckStageNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'append' | 'live'>;
  runs: Runs;
  files: Pick<Files, 'around' | 'undo' | 'redo'>;
  check: () => Check | null;
  onBreak: () => OnBreak;
  cwd: () => string;
  /** Puts it on the row of the tick whose stages are running. */
  record: (check: TickCheck) => void;
  /** Why the command gives no answer, or null once it does. */
  onProblem: (problem: Problem | null) => void;
}

/** Runs the user's check around each tick, and deals with a tick that breaks it. */
export class CheckStage implements TickStage {
  readonly #needs: CheckStageNeeds;
  /** A break that the agent has yet to be told of. */
  readonly #untold: Kept<'untoldBreak'>;
  readonly #hold: Kept<'breakHold'>;
  readonly #unchecked: Kept<'uncheckedState'>;
  #baseline: Outcome | null = null;
  #tick: { check: Check; scripts: Scripts; isTold: boolean } | null = null;

  constructor(needs: CheckStageNeeds) {
    this.#needs = needs;
    this.#untold = new Kept(needs.store, 'untoldBreak');
    this.#hold = new Kept(needs.store, 'breakHold');
    this.#unchecked = new Kept(needs.store, 'uncheckedState');
  }

  hold(): Hold | null {
    return this.#tick === null ? this.#hold.value : null;
  }

  /** Resume or Restart. */
  recheck(): void {
    this.#hold.set(null);
  }

  before(): StepBefore | null {
    const check = this.#needs.check();
    if (check === null) return null;
    return {
      doing: 'Checking the files as they are',
      timeoutMs: deadlineFor(check, 2),
      run: async (signal) => {
        const request = { ...limitsOf(check), signal, accepts: 'any' } as const;
        const first = await this.#needs.runs.run(request);
        const baseline = first.isOvertaken ? await this.#needs.runs.run(request) : first;
        if (signal.aborted) return null;
        this.#baseline = baseline;
        const { command, result, output } = baseline.run;
        const isLastTicksDoing = baseline.state !== null && baseline.state === this.#unchecked.value;
        if (result === 'failed' && isLastTicksDoing) this.#untold.set({ command, output });
        this.#unchecked.set(null);
        return null;
      },
    };
  }

  tell({ kind }: ComingTurn): Briefing {
    const broken = this.#tick?.isTold ? null : this.#untold.value;
    return kind === 'tick' && this.#needs.check() && broken ? { brokenCheck: broken } : {};
  }

  begin(turn: Entry): void {
    const check = this.#needs.check();
    if (turn.kind !== 'tick' || check === null) return;
    const isTold = this.#untold.value !== null;
    this.#tick = { check, scripts: scriptsOf(check.command, this.#needs.cwd()), isTold };
  }

  after(turn: Entry): StepAfter | null {
    const tick = this.#tick;
    if (tick === null) return null;
    return {
      doing: 'Running its check',
      timeoutMs: deadlineFor(tick.check, 3),
      run: (verdict, signal) => {
        if (tick.isTold && totalTokens(turn.tokens) > 0) this.#untold.set(null);
        return this.#judge(turn, tick, verdict, signal);
      },
    };
  }

  ended(): void {
    this.#tick = null;
    this.#baseline = null;
  }

  async #judge(
    turn: Entry,
    { check, scripts }: { check: Check; scripts: Scripts },
    verdict: Verdict,
    signal: AbortSignal,
  ): Promise<Verdict> {
    const { files, record, onProblem, cwd } = this.#needs;
    const around = files.around(turn);
    const mayHaveChanged = around
      ? around.files.length > 0
      : verdict.outcome !== 'idle' && totalTokens(turn.tokens) > 0;
    if (!mayHaveChanged) return verdict;

    const before = this.#resultBefore(check, around?.before ?? null);
    // So that the row says so, should Tickwork be killed now.
    record({ result: 'not-run', before });
    this.#unchecked.set(before === 'passed' && around ? around.after : null);
    if (isCalledOff(verdict, signal)) return verdict;
    const doubts = changedTests(around?.files ?? [], scripts, scriptsOf(check.command, cwd()));
    let run = await this.#run(turn, check, signal);
    if (before === 'passed' && run.result === 'failed') {
      this.#show(turn, run, 'retry', []);
      run = await this.#run(turn, check, signal);
    }
    const { result } = run;
    if (result !== 'not-run') this.#unchecked.set(null);
    const flagged = result === 'passed' ? doubts : [];
    this.#show(turn, run, 'check', flagged);
    record({ result, before, ...(flagged.length > 0 && { changedTests: flagged }) });
    if (!signal.aborted) onProblem(problemOf('check', run));
    if (before !== 'passed' || result !== 'failed') return verdict;

    const reason = await this.#dealWithBreak(turn, run, around !== null, () => this.#failsNow(check, signal));
    if (reason === null) {
      record({ result, before: 'not-run' });
      return verdict;
    }
    // The cause of an earlier failure may call for a hold of its own, as a spent account does.
    if (verdict.outcome === 'failed') return { ...verdict, reason: `${verdict.reason.replace(/\.$/, '')}. ${reason}` };
    return { outcome: 'failed', reasonCode: 'check-broke', reason };
  }

  /** A person may have edited the files, or the command, while the tick waited for its turn. */
  #resultBefore({ command }: Check, state: string | null): TickCheck['before'] {
    const baseline = this.#baseline;
    if (baseline?.run.command !== command) return 'not-run';
    return state === null || baseline.state === null || baseline.state === state ? baseline.run.result : 'not-run';
  }

  async #run(turn: Entry, check: Check, signal: AbortSignal): Promise<CommandRun> {
    return (await runLive(turn, { ...limitsOf(check), signal, accepts: 'none' }, this.#needs)).run;
  }

  /** The next tick needs this run anyway. */
  async #failsNow(check: Check, signal: AbortSignal): Promise<boolean> {
    return (await this.#needs.runs.run({ ...limitsOf(check), signal, accepts: 'none' })).run.result === 'failed';
  }

  #show(turn: Entry, run: CommandRun, role: CheckEvent['role'], tests: string[]): void {
    this.#needs.journal.append(turn, { type: 'check', role, ...run, changedTests: tests });
  }

  /** Gives the tick's reason, or null where the break turns out not to be in its changes. */
  async #dealWithBreak(
    turn: Entry,
    { command, output }: CommandRun,
    hasSnapshots: boolean,
    failsNow: () => Promise<boolean>,
  ): Promise<string | null> {
    const { onBreak, files, store } = this.#needs;
    const policy = onBreak();
    const broke = `Broke the check ${quoted(command)}`;
    const tick = String(turn.number);
    this.#untold.set({ command, output });
    if (policy === 'tell') return broke;

    let reason = broke;
    if (policy === 'undo') {
      store.writes.flush();
      const obstacle = hasSnapshots ? await files.undo(turn) : 'It has no snapshot.';
      if (obstacle === null) {
        if (!(await failsNow()) || !(await files.redo(turn))) return `${broke}, and was undone`;
        this.#untold.set(null);
        // A check that fails already would guard none of the later ticks.
        this.#holdFor(
          `The check ${quoted(command)} now fails with or without the changes of tick ${tick}, so they were kept.`,
          'Look for an edit of yours, a service that is down, or a change to installed or built files. Then Resume.',
        );
        return null;
      }
      // Later ticks would build on what the user asked never to keep.
      reason = `${broke}, and could not be undone. ${obstacle.replace(/\.$/, '')}`;
    }
    this.#holdFor(
      `Tick ${tick} b${reason.slice(1)}.`,
      'Mend the files or undo the tick, or leave that to the agent. Then Resume.',
    );
    return reason;
  }

  #holdFor(cause: string, remedy: string): void {
    this.#hold.set({ code: 'check-broke', cause, remedy, until: null });
  }
}
