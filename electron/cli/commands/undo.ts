import type { Command } from 'commander';
import type { UndoReport } from '../../../shared/api/changes.ts';
import { describeReach, listedBriefly, namedTurns, whyNotCovered } from '../../../shared/change-words.ts';
import { counted } from '../../../shared/format.ts';
import { withAgent } from '../connection.ts';
import { CommandFailure, must, parseCount } from '../failure.ts';
import { hint } from '../machines/hints.ts';
import { confirm, print, printError, shellWord } from '../terminal.ts';

interface UndoOptions {
  path?: string[];
  andLater?: true;
  force?: true;
  dryRun?: true;
}

const TICK_HELP = 'an id from `ticks --json`';
const WAITING = 'Waiting for the running turn to end. Ctrl-C withdraws this.';
const ACTION_WIDTH = 10;
const REDO_REMEDY = 'Take back those later changes first. `tickwork diff` still shows what the tick did.';

export function addUndoCommands(program: Command): void {
  program
    .command('undo')
    .argument('<agent>')
    .argument('[tick]', `${TICK_HELP}; by default the last tick that changed a file`, parseCount)
    .description('take back what a tick did to the files, and keep later changes')
    .option('--path <path>', "only this file or folder of the agent's; may be repeated", (path, earlier?: string[]) => [
      ...(earlier ?? []),
      path,
    ])
    .option('--and-later', 'every later tick too')
    .option('--force', 'overwrite later changes that conflict; a redo brings them back')
    .option('--dry-run', 'only show what it would do')
    .action(undo);
  program
    .command('redo')
    .argument('<agent>')
    .argument('[tick]', `${TICK_HELP}; by default the latest undo`, parseCount)
    .description('take back an undo')
    .action((name: string, entryId: number | undefined) =>
      withAgent('edit', name, async (api, { id: agentId, workingSince }) => {
        if (workingSince !== null) printError(WAITING);
        const report = withoutConflicts(
          must(await api.call('changes.redo', { agentId, entryId, whileConnected: true })),
          REDO_REMEDY,
        );
        printReport(report);
        print(`Redid ${namedTurns(report.turns)}.`);
      }),
    );
}

function undo(
  name: string,
  entryId: number | undefined,
  { path: paths, andLater, force, dryRun }: UndoOptions,
): Promise<void> {
  return withAgent('edit', name, async (api, { id: agentId, workingSince }) => {
    const request = { agentId, entryId, paths, andLater, force, whileConnected: true };
    const canAsk = process.stdin.isTTY && process.stdout.isTTY && !force;
    const preview = dryRun || canAsk ? withoutConflicts(must(await api.call('changes.previewUndo', request))) : null;
    const isInDoubt = preview?.files.some(({ isPlainlyWritten }) => !isPlainlyWritten) ?? false;
    if (preview && (dryRun || isInDoubt)) printReport(preview);
    if (dryRun) return;
    if (isInDoubt && !(await confirm('Undo all of these?'))) {
      throw new CommandFailure({
        code: 'not-accepted',
        cause: 'Nothing was undone.',
        remedy: 'Choose files with --path.',
      });
    }

    if (workingSince !== null) printError(WAITING);
    // The running turn may yet become the last that changed a file, and it is not the one that was shown.
    const shown = entryId ?? preview?.turns[0]?.id;
    const report = withoutConflicts(must(await api.call('changes.undo', { ...request, entryId: shown })));
    if (!isInDoubt) printReport(report);
    print(hint(`Undid ${namedTurns(report.turns)}. \`tickwork redo ${shellWord(name)}\` brings it back.`));
  });
}

function withoutConflicts(
  report: UndoReport,
  unforceable = 'Move what is in the way aside, and try again.',
): UndoReport {
  const { conflicts } = report;
  if (conflicts.length === 0) return report;
  const lines = conflicts.map(({ path, reason }) => `  ${path} ${reason}\n`).join('');
  const remedy = conflicts.every(({ canForce }) => canForce)
    ? 'Choose the other files with --path, or overwrite these with --force.'
    : unforceable;
  throw new CommandFailure({
    code: 'conflict',
    cause: `${counted(conflicts.length, 'conflict')}:\n${lines}Nothing was changed.`,
    remedy,
  });
}

function printReport({ files, notCovered, commits, branch, beyondReach }: UndoReport): void {
  for (const { path, action, isPlainlyWritten } of files) {
    const mark = isPlainlyWritten ? '' : '  (no call of the agent plainly wrote it)';
    print(`${action.padEnd(ACTION_WIDTH)}${path}${mark}`, isPlainlyWritten ? 'plain' : 'warning');
  }
  for (const item of notCovered)
    print(
      `${(item.isGone ? 'no copy' : 'leave').padEnd(ACTION_WIDTH)}${item.path}  (${whyNotCovered(item)})`,
      'warning',
    );
  if (commits.length > 0) {
    const subjects = listedBriefly(commits.map(({ hash, subject }) => `${hash.slice(0, 7)} ${subject}`));
    print(`It made ${counted(commits.length, 'commit')}, and the history is not rewritten: ${subjects}`, 'warning');
  }
  if (branch !== null) print(`A new commit on ${branch} keeps it in agreement with the files.`);
  const beyond = describeReach(beyondReach).map((line) => `\n  ${line}`);
  if (beyond.length > 0) print(`An undo cannot take back:${beyond.join('')}`, 'warning');
}
