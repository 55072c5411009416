import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { nearest } from '../../shared/explain-issues.ts';
import { addActionCommands } from './commands/actions.ts';
import { addAlertCommands } from './commands/alerts.ts';
import { addApprovalCommands } from './commands/approvals.ts';
import { addAttachCommand } from './commands/attach.ts';
import { addConfigCommand } from './commands/config.ts';
import { addDefinitionCommands } from './commands/definitions.ts';
import { addDemoCommand } from './commands/demo.ts';
import { addDiffCommands } from './commands/diff.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addLogCommand } from './commands/log.ts';
import { addLsCommand } from './commands/ls.ts';
import { addMergeCommand } from './commands/merge.ts';
import { addMachineCommands } from './commands/machine.ts';
import { addPinCommands } from './commands/pin.ts';
import { addPreviewCommand } from './commands/preview.ts';
import { addPromptCommands } from './commands/prompt.ts';
import { addQueueCommand } from './commands/queue.ts';
import { addReportCommand } from './commands/report.ts';
import { addRunCommand } from './commands/run.ts';
import { addServiceCommands } from './commands/service.ts';
import { addTicksCommand } from './commands/ticks.ts';
import { addTrustCommand } from './commands/trust.ts';
import { addTryCommand } from './commands/try.ts';
import { addUndoCommands } from './commands/undo.ts';
import { addWebhookCommand } from './commands/webhook.ts';
import { CommandFailure, EXIT, wrongUsage } from './failure.ts';
import { aimHintsAt, describeWithHints } from './machines/hints.ts';
import { chooseMachine, RanThere } from './machines/on-machine.ts';
import { openWindow } from './open-window.ts';
import { printError } from './terminal.ts';

/** In the order of the help. */
const COMMANDS = [
  addDemoCommand,
  addRunCommand,
  addDefinitionCommands,
  addTrustCommand,
  addActionCommands,
  addPromptCommands,
  addPreviewCommand,
  addTryCommand,
  addPinCommands,
  addApprovalCommands,
  addLsCommand,
  addTicksCommand,
  addLogCommand,
  addReportCommand,
  addDiffCommands,
  addUndoCommands,
  addMergeCommand,
  addWebhookCommand,
  addQueueCommand,
  addAlertCommands,
  addMachineCommands,
  addAttachCommand,
  addServiceCommands,
  addConfigCommand,
  addDoctorCommand,
];

const HELP_FOOTER = `
Environment:
  TICKWORK_HOME    the data folder
  TICKWORK_CLAUDE  the path of claude

Exit codes: 0 done, 1 failed, 2 wrong usage or a bad file.`;

/** Returns the exit code. */
export async function runProgram(args: string[]): Promise<number> {
  try {
    await createProgram().parseAsync(args, { from: 'user' });
    return EXIT.done;
  } catch (error) {
    if (error instanceof RanThere) return error.exitCode;
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    if (error instanceof Error && 'syscall' in error) {
      printError(`${error.message}. Check that this folder and the paths that you gave exist and are yours.`);
      return EXIT.failed;
    }
    if (!(error instanceof CommandFailure)) throw error;
    printError(describeWithHints(error.problem));
    return error.exitCode;
  }
}

function createProgram(): Command {
  const program = new Command('tickwork')
    .description('Supervises persistent Claude Code agents. With no command, opens the window.')
    .version(manifest.version)
    .option('--on <machine>', 'do it on another machine')
    // For a command that a guest has started here: what the guest calls this machine.
    .addOption(new Option('--known-as <machine>').hideHelp())
    .hook('preAction', async (root) => {
      const { on, knownAs } = root.opts<{ on?: string; knownAs?: string }>();
      if (knownAs !== undefined) aimHintsAt(knownAs);
      if (on !== undefined) await chooseMachine(on, root.args);
    })
    .helpCommand(true)
    .addHelpText('after', HELP_FOOTER)
    .showHelpAfterError('Add --help to see how it is used.')
    .configureOutput({ outputError: (text) => printError(text.trimEnd()) })
    .exitOverride();
  for (const addCommand of COMMANDS) addCommand(program);

  // After the commands, which would inherit this setting.
  return program.allowExcessArguments().action(async () => {
    const [unknown] = program.args;
    if (unknown === undefined) return openWindow(process.env);
    const names = program.commands.map((command) => command.name());
    const remedy = `The nearest is "${nearest(unknown, names) ?? ''}"; \`tickwork --help\` lists them all.`;
    throw wrongUsage(`There is no command "${unknown}".`, remedy);
  });
}
