import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where installers put `claude`, and the `node`, `npx` and `uvx` that MCP servers need. A launcher's PATH has none of them. */
export function usualInstallPlaces(env: NodeJS.ProcessEnv): string[] {
  const home = homeOf(env);
  const inHome = ['.local/bin', '.claude/local', '.bun/bin', '.volta/bin'].map((place) => join(home, place));
  if (process.platform === 'win32') {
    const roaming = env.APPDATA ?? join(home, 'AppData/Roaming');
    const local = env.LOCALAPPDATA ?? join(home, 'AppData/Local');
    const winGet = join(local, 'Microsoft/WinGet/Links');
    return [...inHome, join(roaming, 'npm'), join(local, 'pnpm'), winGet, join(home, 'scoop/shims')];
  }
  const managers = ['.npm-global/bin', '.local/share/pnpm', 'Library/pnpm', '.asdf/shims', '.local/share/mise/shims'];
  const system = ['/opt/homebrew/bin', '/home/linuxbrew/.linuxbrew/bin', '/usr/local/bin', '/usr/bin', '/bin'];
  return [...inHome, ...managers.map((place) => join(home, place)), ...system];
}

/** As a program that is given `env` sees it. On Windows, HOME is Git's own, and often a network drive. */
export function homeOf(env: NodeJS.ProcessEnv, platform = process.platform): string {
  return (platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}
