import type { Check } from '../../../shared/agent/check.ts';
import type { ChangedFile } from '../../../shared/api/changes.ts';
import type { CheckResult, CommandRun } from '../../../shared/checks.ts';
import { hasSucceeded, type Verdict } from '../../../shared/ledger.ts';
import { failed } from '../agent/lifecycle/verdict.ts';
import { changedTests, type Scripts, scriptsOf } from '../checks/changed-tests.ts';
import { runAndJudge } from '../checks/judge-run.ts';
import { limitsOf, quoted } from '../checks/turn-runs.ts';
import type { Place } from '../interfaces/workplace.ts';
import type { Cell } from './cell.ts';

interface Needs {
  check: Check;
  place: Place;
  /** Another copy, as the folder was before the tick. */
  freshPlace: () => Promise<Place>;
  /** What the check said then, where the tick knows. */
  recordedBefore: CheckResult;
  scriptsBefore: Scripts;
  files: ChangedFile[];
  cell: Pick<Cell, 'append' | 'update' | 'addCaveat'>;
  mask: (text: string) => string;
  signal: AbortSignal;
}

const CANNOT_CHECK =
  'The check says nothing here: it fails on an untouched copy too, though it passed before the real tick. ' +
  'It may need the network or an ignored folder, or have changed since';

/** Runs the agent's check on what a run has left, and gives the run's verdict from here on. */
export async function checkRun(verdict: Verdict, needs: Needs): Promise<Verdict> {
  const { check, place, cell, files, mask, signal } = needs;
  const { command, timeoutMs } = limitsOf(check);
  const runAt = async (where: Place): Promise<CommandRun> =>
    (await runAndJudge(where, command, { timeoutMs, signal, mask })).run;

  cell.update({ doing: 'Running the check' });
  const run = await runAt(place);
  const paths = files.map(({ path, oldPath, status }) => ({
    path: oldPath ?? path,
    existedBefore: status !== 'added',
    isIgnored: false,
  }));
  const tests = run.result === 'passed' ? changedTests(paths, needs.scriptsBefore, scriptsOf(command, place.cwd)) : [];
  cell.append({ ...run, type: 'check', role: 'check', changedTests: tests });

  let before = files.length === 0 ? run.result : needs.recordedBefore;
  // It may fail for want of the network or of an ignored file, which is no fault of the prompt.
  if (run.result === 'failed' && files.length > 0 && !signal.aborted)
    before = (await runAt(await needs.freshPlace())).result;
  if (run.result === 'failed' && before === 'failed' && needs.recordedBefore === 'passed') {
    cell.addCaveat(CANNOT_CHECK);
    cell.update({ check: { result: 'not-run', before: 'not-run' } });
    return verdict;
  }
  cell.update({ check: { result: run.result, before, ...(tests.length > 0 && { changedTests: tests }) } });
  const isBroken = run.result === 'failed' && before === 'passed' && hasSucceeded(verdict);
  return isBroken ? failed('check-broke', `Broke the check: ${quoted(command)} ${run.ending}`) : verdict;
}
