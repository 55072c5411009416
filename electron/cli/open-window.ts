import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import path from 'node:path';
import type { Problem } from '../../shared/problem.ts';
import { CommandFailure } from './failure.ts';
import { shellWord } from './terminal.ts';
import { untilStopped } from './until-stopped.ts';

/** Two folders up from both the source and the bundle. */
const APP_ROOT = path.resolve(import.meta.dirname, '../..');

/** Without it, a healthy start fills the terminal with Chromium's complaints about the desktop. */
const FATAL_ERRORS_ONLY = '--log-level=3';

const NO_DISPLAY = {
  code: 'no-display',
  cause: 'There is no display to open the window on: neither DISPLAY nor WAYLAND_DISPLAY is set.',
  remedy: 'Use `tickwork run` to work without a window, or `tickwork demo` to see how that looks.',
};

const SET_USER_ID = 0o4000;

const NO_ELECTRON = {
  code: 'no-electron',
  cause: 'The window needs Electron, which is not there.',
  remedy: 'See the reason above. `tickwork run` works without a window.',
};

/** Electron exits at once without a display, and says little. */
export function hasDisplay(env: NodeJS.ProcessEnv): boolean {
  return process.platform !== 'linux' || Boolean(env.DISPLAY) || Boolean(env.WAYLAND_DISPLAY);
}

/** Runs the app, and returns when it has quit. */
export async function openWindow(env: NodeJS.ProcessEnv): Promise<void> {
  if (!hasDisplay(env)) throw new CommandFailure(NO_DISPLAY);
  const electron = findElectron();
  const { ELECTRON_RUN_AS_NODE, ...appEnv } = env;
  // Chromium refuses to start as root with its sandbox on.
  const isRoot = process.getuid?.() === 0;
  const flags = isRoot ? ['--no-sandbox'] : [];
  const app = spawn(electron, [APP_ROOT, FATAL_ERRORS_ONLY, ...flags], {
    // Before any script runs, Electron cuts NODE_OPTIONS down to those that it takes itself. Agents need them all.
    env: { ...appEnv, ORIGINAL_NODE_OPTIONS: env.NODE_OPTIONS },
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  // Windows gives Ctrl-C to the app itself, and there any signal from here would kill it in the middle of its ticks.
  void untilStopped().then(() => process.platform === 'win32' || app.kill('SIGTERM'));
  process.prependOnceListener('exit', () => app.kill('SIGKILL'));

  await once(app, 'exit');
  if (app.exitCode === 0 || app.killed) return;
  const sandboxHelper = path.join(path.dirname(electron), 'chrome-sandbox');
  if (!isRoot && lacksSandbox(sandboxHelper)) throw new CommandFailure(noSandbox(sandboxHelper));
  throw new CommandFailure({
    code: 'window-failed',
    cause: `The window ended with ${app.signalCode ?? `exit code ${String(app.exitCode)}`}.`,
    remedy: 'See its output above, and `tickwork doctor`. `tickwork run` works without a window.',
  });
}

/** On plain Node nothing has needed Electron so far, so this may download it. */
function findElectron(): string {
  if ('electron' in process.versions) return process.execPath;
  const { status, stdout } = spawnSync(process.execPath, [path.join(APP_ROOT, 'scripts', 'find-electron.js')], {
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new CommandFailure(NO_ELECTRON);
  return stdout;
}

function noSandbox(helperFile: string): Problem {
  return {
    code: 'no-sandbox',
    cause:
      'The window runs in Chromium’s sandbox, which needs user namespaces, and this system does not let you make them.',
    remedy: `\`tickwork run\` works without a window. For the window, let the sandbox’s helper run as root:
  sudo chown root ${shellWord(helperFile)} && sudo chmod 4755 ${shellWord(helperFile)}`,
  };
}

function lacksSandbox(helperFile: string): boolean {
  if (process.platform !== 'linux') return false;
  const helper = statSync(helperFile, { throwIfNoEntry: false });
  if (helper?.uid === 0 && (helper.mode & SET_USER_ID) !== 0) return false;
  return spawnSync('unshare', ['--user', '--map-root-user', 'true']).status === 1;
}
