import { existsSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { delimiter } from 'node:path';
import { usualInstallPlaces } from './install-places.ts';
import { newSpawnerId } from './marker.ts';
import { runToEnd } from './run.ts';
import { spawnMarked } from './spawned.ts';

export interface EnvironmentOptions {
  /** True when started from a desktop launcher. A terminal has already run the user's profile. */
  askLoginShell: boolean;
  loginShellTimeoutMs?: number;
}

/** Profiles that load a version manager take a second or two. One that waits for input must not hold up the start. */
const LOGIN_SHELL_TIMEOUT_MS = 5000;
const ELECTRON_VARIABLE = /^(ELECTRON_.*|CHROME_DESKTOP|ORIGINAL_(XDG_CURRENT_DESKTOP|NODE_OPTIONS))$/;
const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/(s?bin|games)$|^\/snap\/bin$/;
const FENCE = '__TICKWORK_PATH__';

/** What children inherit: the supervisor's environment, less Electron's own variables, with PATH repaired. */
export async function childEnvironment(
  base: NodeJS.ProcessEnv,
  { askLoginShell, loginShellTimeoutMs = LOGIN_SHELL_TIMEOUT_MS }: EnvironmentOptions,
): Promise<Record<string, string>> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(base)) {
    // Windows spells it `Path`, and a copy of the environment no longer ignores case.
    const isPath = process.platform === 'win32' && name.toUpperCase() === 'PATH';
    if (value !== undefined && !ELECTRON_VARIABLE.test(name)) env[isPath ? 'PATH' : name] = value;
  }
  // Chromium's own word for a session with no bus.
  if (env.DBUS_SESSION_BUS_ADDRESS === 'disabled:') delete env.DBUS_SESSION_BUS_ADDRESS;
  // Electron overwrites this one and keeps the user's value aside.
  if (base.ORIGINAL_XDG_CURRENT_DESKTOP) env.XDG_CURRENT_DESKTOP = base.ORIGINAL_XDG_CURRENT_DESKTOP;
  // It overwrites this one too, and the command that opens the window keeps it aside.
  if (base.ORIGINAL_NODE_OPTIONS) env.NODE_OPTIONS = base.ORIGINAL_NODE_OPTIONS;

  const fromShell = askLoginShell && process.platform !== 'win32' ? await loginShellPath(env, loginShellTimeoutMs) : '';
  const inherited = foldersOf(env.PATH ?? '');
  // A launcher's bare PATH goes last, or the system's `python3` and `git` would hide those that a terminal finds.
  const isBare = inherited.every((folder) => SYSTEM_FOLDER.test(folder));
  const entries = isBare ? [...foldersOf(fromShell), ...inherited] : [...inherited, ...foldersOf(fromShell)];
  const places = usualInstallPlaces(env).filter((place) => existsSync(place));
  return { ...env, PATH: [...new Set([...entries, ...places])].join(delimiter) };
}

function foldersOf(searchPath: string): string[] {
  return searchPath.split(delimiter).filter(Boolean);
}

async function loginShellPath(env: Record<string, string>, timeoutMs: number): Promise<string> {
  const command = {
    file: env.SHELL || userInfo().shell || '/bin/sh',
    // Interactive too, since version managers hook into the rc file. `printenv` reads the same in fish as in sh.
    args: ['-i', '-l', '-c', `echo ${FENCE}; /usr/bin/printenv PATH; echo ${FENCE}`],
    cwd: tmpdir(),
    env,
    timeoutMs,
  };
  const shell = spawnMarked(command, { spawnerId: newSpawnerId(), serial: 1, warn: () => undefined });
  const { stdout } = await runToEnd(shell, command);
  return stdout.split(FENCE)[1]?.trim() ?? '';
}
