import { type Trial, TRIAL_GAPS, type TrialCell, type TrialPlan } from '../../../shared/api/trials.ts';
import { describeCheck } from '../../../shared/checks.ts';
import { formatDuration } from '../../../shared/duration.ts';
import { counted, formatUsd, oneLine } from '../../../shared/format.ts';
import { describeProblem } from '../../../shared/problem.ts';
import { shortToolName } from '../../../shared/short-tool-name.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { COLD_COST, doubtsOf, sendsOf } from '../../../shared/trial-words.ts';
import { hint } from '../machines/hints.ts';
import { print, printTable, shellWord } from '../terminal.ts';

/** The files that each cell changed. */
export type ChangedPaths = Map<TrialCell, string[]>;

const LINE_LENGTH = 200;

export function describePlan(plan: TrialPlan, otherModel: string | undefined): string[] {
  const { ticks, runs, estimateUsd, leftTodayUsd, noSandbox } = plan;
  const prices = otherModel === undefined ? '' : ` at the prices of their own model, not of ${otherModel}`;
  const left = leftTodayUsd === null ? '' : ` ${formatUsd(leftTodayUsd)} is left of today's limit.`;
  return [
    `${counted(runs, 'run')} on ${counted(ticks.length, 'tick')}: an estimated ${formatUsd(estimateUsd)}${prices}.${left}`,
    ...ticks.flatMap(({ entry, gaps }) => gaps.map((gap) => `${turnName(entry)}: ${TRIAL_GAPS[gap]}.`)),
    ...(noSandbox ? [`Commands are refused, and no check runs. ${describeProblem(noSandbox)}`] : []),
  ];
}

/** One object for each tick: the draft's run, with the other cells under their names. */
export function trialAsJson({ rows }: Trial, paths: ChangedPaths): object[] {
  const fieldsOf = (cell: TrialCell): object => {
    const { outcome, costUsd, calls, changes, check, reasonCode, reason, summary, durationMs, caveats } = cell;
    const files = paths.get(cell);
    return { outcome, costUsd, calls, changes, check, reasonCode, reason, summary, durationMs, files, caveats };
  };
  return rows.map(({ tick, gaps, cells }) => {
    const { draft, ...others } = Object.fromEntries(cells.map((cell) => [cell.column, fieldsOf(cell)]));
    return { tick: tick.id, number: tick.number, ...draft, gaps, ...others };
  });
}

export function printTrial({ rows, costUsd, columns, draft, current }: Trial, paths: ChangedPaths, name: string): void {
  printTable(
    ['TICK', 'PROMPT', 'OUTCOME', 'CHECK', 'COST', 'TIME', 'CALLS', 'SENT', 'CHANGES'],
    rows.flatMap(({ tick, cells }) => cells.map((cell) => [String(tick.number), cell.column, ...figuresOf(cell)])),
  );
  for (const { tick, cells } of rows) {
    for (const cell of cells) {
      print(`\nTick ${String(tick.number)}, ${cell.column}: ${cell.reason ?? ''}`, 'strong');
      for (const line of detailsOf(cell, paths.get(cell) ?? [])) print(`  ${oneLine(line, LINE_LENGTH)}`);
    }
  }
  const advice = columns.includes('current') ? '' : ' --compare also runs the live prompt afresh.';
  print(`\nIt cost an estimated ${formatUsd(costUsd)}. Replies vary, so one run proves little.${advice}`, 'faint');
  print(COLD_COST, 'faint');
  print(hint(`\`tickwork prompt ${shellWord(name)} TEXT\` makes a draft the live prompt.`), 'faint');
  if (draft.model !== current.model)
    print(`That leaves the agent's model as it is, and not ${draft.model ?? 'the default'}.`, 'faint');
}

function figuresOf(cell: TrialCell): string[] {
  const { outcome, check, costUsd, durationMs, calls, changes } = cell;
  return [
    outcome ?? '',
    check ? describeCheck(check) : '-',
    formatUsd(costUsd),
    durationMs === null ? '-' : formatDuration(durationMs),
    String(calls.length),
    String(sendsOf(cell).length),
    changes?.files ? `${counted(changes.files, 'file')} +${String(changes.added)} -${String(changes.removed)}` : '-',
  ];
}

function detailsOf(cell: TrialCell, files: string[]): string[] {
  const { column, summary, calls } = cell;
  const [sent, changed] = column === 'record' ? ['Sent', 'Changed'] : ['Would have sent', 'Would have changed'];
  const noted = calls.flatMap(({ tool, input, answer, isSent }) => {
    const call = `${shortToolName(tool)} ${JSON.stringify(input)}`;
    if (answer === 'refused') return `Refused: ${call}`;
    if (isSent) return `${sent}${answer === 'stand-in' ? ' (stand-in answer)' : ''}: ${call}`;
    return answer === 'stand-in' ? `Stand-in answer: ${call}` : [];
  });
  return [
    ...noted,
    ...(files.length > 0 ? [`${changed}: ${files.join(', ')}`] : []),
    ...(summary === null ? [] : [`Said: ${summary}`]),
    ...doubtsOf(cell).map((doubt) => `Note: ${doubt}`),
  ];
}
