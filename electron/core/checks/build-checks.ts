import { isDeepStrictEqual } from 'node:util';
import { defaultOnBreak, type Until } from '../../../shared/agent/check.ts';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { CommandRun, TickCheck } from '../../../shared/checks.ts';
import { fail, ok, type Problem, type Result } from '../../../shared/problem.ts';
import type { Hold } from '../../../shared/status.ts';
import type { TickStage } from '../interfaces/tick-stage.ts';
import type { Place, Workplace } from '../interfaces/workplace.ts';
import type { Journal } from '../journal/journal.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { CheckStage } from './check-stage.ts';
import type { Files } from './files.ts';
import { GoalStage } from './goal-stage.ts';
import { Kept } from './kept.ts';
import { type ProgressNeeds, ProgressStage } from './progress-stage.ts';
import { Runs, type RunsNeeds } from './runs.ts';
import { limitsOf } from './turn-runs.ts';

export interface ChecksNeeds extends Pick<ProgressNeeds, 'tryGate'>, Pick<RunsNeeds, 'runOwn'> {
  store: AgentStore;
  journal: Pick<Journal, 'append' | 'live' | 'shown'>;
  workplace: Pick<Workplace, 'enter' | 'cwd'>;
  files: Files;
  definition: () => AgentDefinition;
  /** A turn or a merge is changing its files. */
  isAtWork: () => boolean;
  record: (check: TickCheck) => void;
  onDone: (summary: string) => void;
}

/** All that judges one agent's work by the user's own commands. */
export interface Checks {
  beforeGate: TickStage;
  /** They come after the snapshots and the gate. */
  stages: TickStage[];
  /** For the gate, which shares its runs where it is the same command. */
  gateWorkplace: Pick<Workplace, 'enter'>;
  gateRan: ProgressStage['gateRan'];
  /** Read at every step, so it is cheap. */
  holds: () => Hold[];
  /** Why its check or its `until` gives no answer. */
  problem: () => Problem | null;
  /** Runs a draft once. */
  test: (draft: Until) => Promise<Result<CommandRun>>;
  /** Resume or Restart. */
  recheck: () => void;
  redefined: (before: AgentDefinition) => void;
  /** Resolves once no run that was asked for is left. */
  ended: () => Promise<void>;
  close: () => Promise<void>;
}

export function buildChecks(needs: ChecksNeeds): Checks {
  const { store, journal, workplace, files, definition, record, tryGate, runOwn } = needs;
  const cwd = (): string => workplace.cwd;
  const runs = new Runs({ workplace, files, runOwn, mask: (text) => journal.shown(text) });
  const closing = new AbortController();
  const problems = { check: new Kept(store, 'checkProblem'), until: new Kept(store, 'untilProblem') };
  const onProblem = (key: keyof typeof problems) => (problem: Problem | null) => {
    problems[key].set(journal.shown(problem));
  };

  const check = new CheckStage({
    store,
    journal,
    runs,
    files,
    check: () => definition().check,
    onBreak: () => definition().check?.onBreak ?? defaultOnBreak(definition().worktree !== false),
    cwd,
    record,
    onProblem: onProblem('check'),
  });
  const goal = new GoalStage({
    store,
    journal,
    runs,
    files,
    until: () => definition().until,
    cwd,
    onProblem: onProblem('until'),
    onDone: needs.onDone,
  });
  const progress = new ProgressStage({
    store,
    files,
    goal,
    runs,
    gate: () => definition().gate,
    tryGate,
    limit: () => definition().limits.ticksWithoutProgress,
  });
  const upkeep: TickStage = {
    begin: () => {
      runs.turnBegan();
      return {};
    },
    ended: () => runs.forgetUnplaced(),
  };

  function sharing(place: Place): Place {
    const runCommand: Place['runCommand'] = (line, options) =>
      [definition().check?.command, definition().until?.command].includes(line)
        ? runs.runAsGate(place, line, options)
        : place.runCommand(line, options);
    return { ...place, runCommand };
  }

  return {
    beforeGate: { before: () => goal.beforeGate() },
    stages: [check, goal, progress, upkeep],
    gateWorkplace: {
      enter: async (signal) => {
        const place = await workplace.enter(signal);
        return place.ok ? ok(sharing(place.value)) : place;
      },
    },
    gateRan: (finding) => progress.gateRan(journal.shown(finding)),
    holds: () => [check.hold(), progress.hold()].flatMap((hold) => (hold ? journal.shown(hold) : [])),
    problem: () => problems.check.value ?? problems.until.value,
    test: async (draft) => {
      if (needs.isAtWork())
        return fail('busy', 'The agent is at work in its folder.', 'Test it once the tick or the merge has ended.');
      return ok((await runs.run({ ...limitsOf(draft), signal: closing.signal, accepts: 'none' })).run);
    },
    recheck: () => {
      runs.forget();
      check.recheck();
      goal.recheck();
      progress.forgive();
    },
    redefined: (before) => {
      const differs = (...keys: (keyof AgentDefinition)[]): boolean =>
        keys.some((key) => !isDeepStrictEqual(before[key], definition()[key]));
      if (differs('check', 'sandbox')) problems.check.set(null);
      if (differs('until', 'sandbox')) problems.until.set(null);
      if (differs('folder', 'worktree', 'sandbox', 'env', 'envFile')) runs.forget();
      if (differs('prompt', 'gate', 'until', 'folder', 'worktree', 'model', 'limits')) progress.forgive();
    },
    ended: () => runs.ended(),
    close: () => {
      closing.abort();
      return runs.ended();
    },
  };
}
