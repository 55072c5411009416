import { userInfo } from 'node:os';
import path from 'node:path';
import type { Command } from 'commander';
import { openDataFolder } from '../../core/app/data-folder.ts';
import { CommandFailure, must } from '../failure.ts';
import { OWN_COMMAND } from '../machines/background-supervisor.ts';
import { lineEnvironment } from '../machines/on-machine.ts';
import { type Manager, managerOf } from '../service/managers.ts';
import { installService, removeService } from '../service/service.ts';
import { print } from '../terminal.ts';

/** Where things are. No secret goes into the service's file. */
const KEPT_VARIABLES = ['PATH', 'TICKWORK_CLAUDE'];

export function addServiceCommands(program: Command): void {
  const service = program.command('service').description('keep `tickwork run` up across logout and reboot');
  service.command('install').description('as a systemd user unit or a launchd agent').action(install);
  service.command('remove').description('stop it, and take it away').action(remove);
}

async function install(): Promise<void> {
  const manager = thisManager();
  const env = await lineEnvironment();
  const dataFolder = must(openDataFolder(env));
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => KEPT_VARIABLES.includes(name)));
  // A login shell, because the profile may hold the account that pays.
  const shell = /^(ba|z|k|da)?sh$/.test(path.basename(env.SHELL ?? '')) ? (env.SHELL ?? '') : '/bin/sh';
  const words = [shell, '-l', '-c', 'exec "$0" "$@"', ...OWN_COMMAND.words, 'run'];
  const service = { words, env: { ...kept, ...OWN_COMMAND.env, TICKWORK_HOME: dataFolder } };
  const lingers = must(await installService(manager, service, env));
  print(`Installed ${manager.file}. It keeps \`tickwork run\` up, and takes over from any other supervisor that ends.`);
  if (lingers) return;
  const remedy = manager.linger
    ? `\`sudo loginctl enable-linger ${userInfo().username}\` keeps it up without that.`
    : 'macOS starts it again at your next login.';
  print(`It runs only while you are logged in. ${remedy}`, 'warning');
}

async function remove(): Promise<void> {
  const wasThere = must(await removeService(thisManager(), await lineEnvironment()));
  print(wasThere ? 'Removed the service. Its agents carry on at the next launch.' : 'No service is installed.');
}

function thisManager(): Manager {
  const manager = managerOf(process.platform, process.env);
  if (manager) return manager;
  const cause = 'A service needs systemd or launchd.';
  throw new CommandFailure({ code: 'no-service', cause, remedy: 'Turn on "Start at login" in the window.' });
}
