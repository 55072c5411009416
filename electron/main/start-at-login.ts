import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { app } from 'electron';
import { fail, type Failure, messageOf, ok, type Result } from '../../shared/problem.ts';
import { appImageFile } from './app-image.ts';
import { autostartEntry } from './autostart-entry.ts';
import { resourcePath } from './resources.ts';

const HIDDEN_FLAG = '--hidden';

/** At login the agents carry on, and the window stays out of the way. */
export function wasStartedAtLogin(): boolean {
  return (
    process.argv.includes(HIDDEN_FLAG) || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin)
  );
}

export function startsAtLogin(): boolean {
  if (process.platform === 'linux') return existsSync(autostartFile());
  return app.getLoginItemSettings({ args: loginArguments() }).openAtLogin;
}

export function setStartAtLogin(isWanted: boolean): Result<boolean> {
  if (process.env.TICKWORK_DEMO === '1') {
    return fail('demo', 'The demo is deleted when it ends.', 'Turn this on in Tickwork itself.');
  }
  if (process.platform === 'darwin' && !app.isPackaged) {
    return fail(
      'not-packaged',
      'macOS starts only an installed app at login.',
      'Package Tickwork, and turn this on there.',
    );
  }
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ openAtLogin: isWanted, args: loginArguments() });
    return startsAtLogin() === isWanted ? ok(isWanted) : refusal();
  }
  const file = autostartFile();
  try {
    if (isWanted) writeAutostart(file);
    else rmSync(file, { force: true });
    return ok(startsAtLogin());
  } catch (error) {
    return fail(
      'autostart-unwritable',
      `${file} cannot be changed (${messageOf(error)}).`,
      'Check its folder’s rights.',
    );
  }
}

/** Electron reports no error when the system does not do as it was asked. */
function refusal(): Failure {
  const place =
    process.platform === 'darwin'
      ? 'System Settings, under General and Login Items'
      : 'Settings, under Apps and Startup';
  if (process.platform === 'darwin' && app.getLoginItemSettings().status === 'requires-approval')
    return fail(
      'login-needs-approval',
      'macOS waits for you to let Tickwork start at login.',
      `Turn it on in ${place}.`,
    );
  return fail('login-refused', 'The system did not change whether Tickwork starts at login.', `Change it in ${place}.`);
}

function writeAutostart(file: string): void {
  // A login session has none of the variables that this launch was given.
  const variables = ['TICKWORK_HOME', 'TICKWORK_CLAUDE'].flatMap((name) => {
    const value = process.env[name];
    return value ? [`${name}=${name === 'TICKWORK_HOME' ? path.resolve(value) : value}`] : [];
  });
  // An AppImage's own files are gone once it quits.
  const program = appImageFile(process) ?? process.execPath;
  const command = [...(variables.length > 0 ? ['env', ...variables] : []), program, ...loginArguments()];
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, autostartEntry(command, resourcePath('icon.png')));
}

function loginArguments(): string[] {
  // Electron quotes each for Windows, though its typings still tell the caller to.
  return [
    ...(app.isPackaged ? [] : [app.getAppPath()]),
    ...(app.commandLine.hasSwitch('no-sandbox') ? ['--no-sandbox'] : []),
    HIDDEN_FLAG,
  ];
}

function autostartFile(): string {
  return path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'autostart', 'tickwork.desktop');
}
