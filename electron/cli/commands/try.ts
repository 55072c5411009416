import { type Command, Option } from 'commander';
import type { ApiClient } from '../../../shared/api/contract.ts';
import { type Trial, trialMethods, USUAL_TRIAL_TICKS } from '../../../shared/api/trials.ts';
import { validate } from '../../../shared/validate.ts';
import { SUPERVISOR_GONE } from '../../core/app/socket-client.ts';
import { findAgent } from '../connection.ts';
import { CommandFailure, must, mustAccept, parseCount } from '../failure.ts';
import { confirm, printError, printJson } from '../terminal.ts';
import { runToEnd } from '../trial/run-to-end.ts';
import { type ChangedPaths, describePlan, printTrial, trialAsJson } from '../trial/trial-output.ts';
import { withSupervisor } from '../trial/with-supervisor.ts';

interface Options {
  prompt: string;
  tick?: number[];
  last?: number;
  model?: string;
  compare?: true;
  yes?: true;
  json?: true;
}

export function addTryCommand(program: Command): void {
  program
    .command('try <agent>')
    .description('run a draft prompt on past ticks, in a scratch copy')
    .requiredOption('--prompt <text>', 'the draft')
    .option('--tick <id>', 'an id from `ticks --json`; may be repeated', (id: string, ids: number[] | undefined) => [
      ...(ids ?? []),
      parseCount(id),
    ])
    .addOption(
      new Option('--last <count>', `the latest ticks, besides the pinned ones (${USUAL_TRIAL_TICKS} by default)`)
        .argParser(parseCount)
        .conflicts('tick'),
    )
    .option('--model <name>', 'run the draft on another model')
    .option('--compare', 'also run the live prompt afresh on each tick')
    .option('--yes', 'start without asking')
    .option('--json', 'print a JSON array')
    .action(tryDraft);
}

function tryDraft(name: string, options: Options): Promise<void> {
  const { prompt, model, tick: ticks, last, compare: withCurrent, yes, json } = options;
  mustAccept(validate(trialMethods['trials.start'].params, { agentId: 0, prompt, model, ticks, last }));
  return withSupervisor(async (api, { stopped, gone }) => {
    const choice = { agentId: (await findAgent(api, name)).id, ticks, last, withCurrent };
    const plan = must(await api.call('trials.plan', choice));
    if (plan.refusal) throw new CommandFailure(plan.refusal);
    for (const line of describePlan(plan, model)) printError(line);
    if (!yes && !json && process.stdin.isTTY && !(await confirm('Start it?'))) return;

    const trial = await Promise.race([
      runToEnd(api, { ...choice, prompt, model }, stopped),
      gone.then(() => must<Trial>(SUPERVISOR_GONE)),
    ]);
    const paths = await changedPaths(api, trial);
    if (json) printJson(trialAsJson(trial, paths), 2);
    else printTrial(trial, paths, name);
    if (trial.stopReason !== null) {
      const cause = `The trial ended early. ${trial.stopReason.replace(/\.?$/, '.')}`;
      throw new CommandFailure({ code: 'trial-stopped', cause, remedy: 'What it spent is counted.' });
    }
  });
}

async function changedPaths(api: ApiClient, { id: trialId, agentId, rows }: Trial): Promise<ChangedPaths> {
  const paths: ChangedPaths = new Map();
  for (const { tick, cells } of rows) {
    for (const cell of cells) {
      const changes = await api.call('trials.changes', { agentId, trialId, tickId: tick.id, column: cell.column });
      paths.set(cell, changes.ok ? changes.value.files.map(({ path }) => path) : []);
    }
  }
  return paths;
}
