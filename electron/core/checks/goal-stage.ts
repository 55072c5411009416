import type { Until } from '../../../shared/agent/check.ts';
import { type CommandRun, nameTests } from '../../../shared/checks.ts';
import { counted, formatCount, formatUsd } from '../../../shared/format.ts';
import { type Entry, totalTokens } from '../../../shared/ledger.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Briefing } from '../briefing/briefing.ts';
import type { ComingTurn, Probe, StepAfter, StepBefore, TickStage } from '../interfaces/tick-stage.ts';
import type { Journal } from '../journal/journal.ts';
import type { AgentStore } from '../store/agent-store.ts';
import type { GoalTally } from '../store/check-values.ts';
import { changedTests, type Scripts, scriptsOf } from './changed-tests.ts';
import type { Files } from './files.ts';
import { Kept } from './kept.ts';
import type { Runs } from './runs.ts';
import { deadlineFor, isCalledOff, limitsOf, problemOf, quoted, runLive } from './turn-runs.ts';

export interface GoalStageNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'append' | 'live'>;
  runs: Runs;
  files: Pick<Files, 'around' | 'counts' | 'state'>;
  until: () => Until | null;
  cwd: () => string;
  /** Why the command gives no answer, or null once it does. */
  onProblem: (problem: Problem | null) => void;
  onDone: (summary: string) => void;
}

const DOING = 'Seeing whether it is done';
const MAX_PATHS = 1000;

/** Runs the `until` command, which alone says when an agent is done. */
export class GoalStage implements TickStage {
  readonly #needs: GoalStageNeeds;
  readonly #tally: Kept<'goalTally'>;
  #latest: CommandRun | null = null;
  /** The command that has been tried since the agent was started. */
  #tried: string | null = null;
  #tick: { until: Until; scripts: Scripts; paths: string[]; tests: string[]; isReached: boolean } | null = null;

  constructor(needs: GoalStageNeeds) {
    this.#needs = needs;
    this.#tally = new Kept(needs.store, 'goalTally');
  }

  /** The latest run, while it does not pass. */
  get unmet(): CommandRun | null {
    const run = this.#latest;
    return run?.command === this.#needs.until()?.command && run?.result !== 'passed' ? run : null;
  }

  /** Resume or Restart. */
  recheck(): void {
    this.#tried = null;
    this.#latest = null;
  }

  /** As soon as it is started, since its first tick may be hours away. */
  probe(): Probe | null {
    const until = this.#needs.until();
    if (until === null || until.command === this.#tried) return null;
    return { at: 0, doing: DOING, timeoutMs: deadlineFor(until, 1), run: (signal) => this.tryNow(signal) };
  }

  /** A person may have finished the job since. */
  beforeGate(): StepBefore | null {
    const { runs, files } = this.#needs;
    const until = this.#needs.until();
    if (until === null) return null;
    return {
      doing: DOING,
      timeoutMs: deadlineFor(until, 1),
      run: async (signal) => {
        const isKnown = this.unmet !== null && (await files.state()) === runs.stateOf(until.command);
        if (!isKnown) await this.tryNow(signal);
        return null;
      },
    };
  }

  /** Between turns. */
  async tryNow(signal: AbortSignal): Promise<void> {
    const until = this.#needs.until();
    if (until === null) return;
    this.#tried = until.command;
    const { run } = await this.#needs.runs.run({ ...limitsOf(until), signal, accepts: 'until' });
    if (!signal.aborted && this.#take(run)) this.#finish(until);
  }

  tell({ kind }: ComingTurn): Briefing {
    return kind === 'tick' && this.unmet ? { unmetGoal: this.unmet } : {};
  }

  begin(turn: Entry): void {
    const until = this.#needs.until();
    if (turn.kind !== 'tick' || until === null) return;
    const scripts = scriptsOf(until.command, this.#needs.cwd());
    this.#tick = { until, scripts, paths: [], tests: [], isReached: false };
  }

  after(turn: Entry): StepAfter | null {
    const { journal, files, cwd } = this.#needs;
    const tick = this.#tick;
    if (tick === null) return null;
    const { until } = tick;
    return {
      doing: DOING,
      timeoutMs: deadlineFor(until, 1),
      run: async (verdict, signal) => {
        const changed = files.around(turn)?.files ?? [];
        tick.paths = changed.map(({ path }) => path);
        tick.tests = changedTests(changed, tick.scripts, scriptsOf(until.command, cwd()));
        if (totalTokens(turn.tokens) === 0) return verdict;
        this.#latest = null;
        if (isCalledOff(verdict, signal)) return verdict;
        const { run } = await runLive(turn, { ...limitsOf(until), signal, accepts: 'until' }, this.#needs);
        const doubts = run.result === 'passed' ? [...new Set([...this.#tallyOf(until).tests, ...tick.tests])] : [];
        journal.append(turn, { type: 'check', role: 'until', ...run, changedTests: doubts });
        tick.isReached = !signal.aborted && this.#take(run);
        return verdict;
      },
    };
  }

  ended(turn: Entry): void {
    const tick = this.#tick;
    this.#tick = null;
    if (tick === null) return;
    const tally = this.#tallyOf(tick.until);
    const counts = this.#needs.files.counts(turn);
    const kept = counts?.undone ? null : { ...counts, paths: tick.paths, tests: tick.tests };
    const joined = (some: string[], more: string[] = []): string[] =>
      [...new Set([...some, ...more])].slice(0, MAX_PATHS);
    this.#tally.set({
      command: tally.command,
      ticks: tally.ticks + 1,
      costUsd: tally.costUsd + turn.costUsd,
      added: tally.added + (kept?.added ?? 0),
      removed: tally.removed + (kept?.removed ?? 0),
      paths: joined(tally.paths, kept?.paths),
      tests: joined(tally.tests, kept?.tests),
      isPartial: tally.isPartial || counts === null,
    });
    if (tick.isReached) this.#finish(tick.until);
  }

  /** Whether the goal is reached. One that was edited during the run is not. */
  #take(run: CommandRun): boolean {
    this.#latest = run;
    this.#needs.onProblem(problemOf('until', run));
    return run.result === 'passed' && run.command === this.#needs.until()?.command;
  }

  #finish(until: Until): void {
    const summary = summarise(this.#tallyOf(until));
    this.#tally.set(null);
    this.#needs.onDone(summary);
  }

  #tallyOf({ command }: Until): GoalTally {
    const tally = this.#tally.value;
    if (tally?.command === command) return tally;
    return { command, ticks: 0, costUsd: 0, added: 0, removed: 0, paths: [], tests: [], isPartial: false };
  }
}

/** The doubt comes before the command, which is the part that a notification may cut off. */
function summarise({ command, ticks, costUsd, added, removed, paths, tests, isPartial }: GoalTally): string {
  if (ticks === 0) return `Done: ${quoted(command)} passes already.`;
  const lines = `+${formatCount(added)} −${formatCount(removed)}`;
  const files = `${counted(paths.length, 'file')}${paths.length === MAX_PATHS ? ' or more' : ''} changed (${lines})`;
  const changes = paths.length > 0 ? files : isPartial ? 'changes not recorded' : 'no file changed';
  const doubt = tests.length > 0 ? ` It changed tests: ${nameTests(tests)}.` : '';
  return `Done in ${counted(ticks, 'tick')}, about ${formatUsd(costUsd)}, ${changes}.${doubt} ${quoted(command)} passes.`;
}
