import { type Command, Option } from 'commander';
import { CLEAR_POLICIES } from '../../../shared/agent/definition.ts';
import { parseCount } from '../failure.ts';
import { runAgents } from '../run/run-agents.ts';
import { type FolderOptions, readTargets } from '../run/targets.ts';

const HELP_FOOTER = `
Give each agent as its file, its folder or the name of a stored one.
With no argument, every stored agent carries on as it was left.
To replace a shell loop:
  tickwork run . --prompt "Work through queue/" --every 60 --allow-all
To work toward a goal:
  tickwork run . --prompt "Fix the tests" --until "npm test" --allow-all`;

export function addRunCommand(program: Command): void {
  program
    .command('run [agents...]')
    .description('run agents without a window, and stop them on exit')
    .option('--ticks <count>', 'stop after this many ticks of each agent', parseCount)
    .optionsGroup('For a folder:')
    .option('--prompt <text>', 'the tick prompt (or TICK_PROMPT)')
    .option('--every <duration>', 'the wait between ticks, such as 90s or 5m (or INTERVAL; default: 60s)')
    .option('--check <command>', 'run this after each tick that changes a file')
    .option('--until <command>', 'end with exit code 0 once this passes')
    .option('--allow-all', 'run every tool without asking')
    .option('--no-sandbox', 'run its commands unconfined')
    .option('--name <name>', "the agent's name (default: the folder's)")
    .addOption(new Option('--clear <policy>', 'when to start afresh (default: every-tick)').choices(CLEAR_POLICIES))
    .addHelpText('after', HELP_FOOTER)
    .action((paths: string[], { ticks, sandbox, ...options }: FolderOptions & { ticks?: number; sandbox: boolean }) =>
      runAgents(readTargets(paths, sandbox ? options : { ...options, noSandbox: true }, process.env), ticks ?? null),
    );
}
