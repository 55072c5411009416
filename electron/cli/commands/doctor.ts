import type { Command } from 'commander';
import { counted } from '../../../shared/format.ts';
import { describeOwner } from '../../core/app/ownership.ts';
import { withApi } from '../connection.ts';
import { CommandFailure, must } from '../failure.ts';
import { describeWithHints } from '../machines/hints.ts';
import { print, printError } from '../terminal.ts';

export function addDoctorCommand(program: Command): void {
  program.command('doctor').description('show the claude found, who pays, and what is wrong').action(doctor);
}

function doctor(): Promise<void> {
  return withApi('read', async (api, remote) => {
    const { claude, payer, dataFolder, noSandbox, problems } = must(await api.call('app.doctor', {}));
    print(`claude       ${claude.ok ? `${claude.value.path} (${claude.value.version})` : 'none that can be used'}`);
    print(`Who pays     ${payer?.label ?? 'unknown'}${payer?.overridesLogin ? ', in place of your login' : ''}`);
    print(`Sandbox      ${noSandbox ? `none. ${describeWithHints(noSandbox)}` : 'works'}`);
    const channels = await api.call('alerts.list', {});
    const states = channels.ok ? channels.value.map(({ name, state }) => `${name} (${state})`) : [];
    print(`Alerts       ${states.join(', ') || 'no channel'}`);
    print(`Data folder  ${dataFolder}`);
    print(`Supervisor   ${remote ? describeOwner(remote.owner) : 'not running'}`);
    if (problems.length === 0) {
      print('Nothing is wrong.', 'good');
      return;
    }

    for (const problem of problems) printError(describeWithHints(problem));
    const cause = `Found ${counted(problems.length, 'problem')}.`;
    throw new CommandFailure({ code: 'unwell', cause, remedy: 'Run `tickwork doctor` again to check a fix.' });
  });
}
