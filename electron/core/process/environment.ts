import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { usualInstallPlaces } from './install-places.ts';
import { loginShellEnvironment } from './login-shell.ts';

export interface EnvironmentOptions {
  /** True for the window, which a desktop launcher may have started. */
  askLoginShell: boolean;
  loginShellTimeoutMs?: number;
  warn?: (message: string) => void;
}

/** A profile takes a second or two, and far longer at login. To start without it may bill the wrong account. */
const LOGIN_SHELL_TIMEOUT_MS = 20_000;
const ELECTRON_VARIABLE = /^(ELECTRON_.*|CHROME_DESKTOP|ORIGINAL_(XDG_CURRENT_DESKTOP|NODE_OPTIONS))$/;
/** A desktop session has no TERM, or keeps that of the console on which it began. */
const NO_TERMINAL = ['', 'dumb', 'linux'];

/** What children inherit: a terminal's environment however Tickwork was started, less Electron's own variables. */
export async function childEnvironment(
  base: NodeJS.ProcessEnv,
  { askLoginShell, loginShellTimeoutMs = LOGIN_SHELL_TIMEOUT_MS, warn }: EnvironmentOptions,
): Promise<Record<string, string>> {
  const inherited = withoutElectron(base);
  let env = inherited;
  // A terminal has run the profile already, and what its user has set or unset since then stands.
  if (askLoginShell && process.platform !== 'win32' && NO_TERMINAL.includes(inherited.TERM ?? '')) {
    const fromShell = await loginShellEnvironment(inherited, loginShellTimeoutMs);
    if (fromShell === null) warn?.('The login shell did not answer, so agents lack the variables of your profile.');
    else env = withoutElectron(fromShell);
  }
  const places = usualInstallPlaces(env).filter((place) => existsSync(place));
  const folders = [env.PATH, inherited.PATH].flatMap((searchPath = '') => searchPath.split(delimiter).filter(Boolean));
  return { ...env, PATH: [...new Set([...folders, ...places])].join(delimiter) };
}

function withoutElectron(base: NodeJS.ProcessEnv): Record<string, string> {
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
  return env;
}
