import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { CommandFailure } from './failure.ts';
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

/** Electron exits at once without a display, and says little. */
export function hasDisplay(env: NodeJS.ProcessEnv): boolean {
  return process.platform !== 'linux' || Boolean(env.DISPLAY) || Boolean(env.WAYLAND_DISPLAY);
}

/** Runs the app, and returns when it has quit. */
export async function openWindow(env: NodeJS.ProcessEnv): Promise<void> {
  if (!hasDisplay(env)) throw new CommandFailure(NO_DISPLAY);
  const { ELECTRON_RUN_AS_NODE, ...appEnv } = env;
  // Chromium refuses to start as root with its sandbox on.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const app = spawn(process.execPath, [APP_ROOT, FATAL_ERRORS_ONLY, ...flags], {
    env: appEnv,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  void untilStopped().then(() => app.kill('SIGTERM'));
  process.prependOnceListener('exit', () => app.kill('SIGKILL'));

  await once(app, 'exit');
  if (app.exitCode === 0 || app.killed) return;
  throw new CommandFailure({
    code: 'window-failed',
    cause: `The window ended with ${app.signalCode ?? `exit code ${String(app.exitCode)}`}.`,
    remedy: 'See its output above, and `tickwork doctor`. `tickwork run` works without a window.',
  });
}
