import { chmodSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';

const USER_ONLY = 0o700;

/** Finds the data folder, creates it if need be, keeps it private, and returns its real path. */
export function openDataFolder(env: NodeJS.ProcessEnv): Result<string> {
  const folder = dataFolderPath(env);
  try {
    mkdirSync(folder, { recursive: true, mode: USER_ONLY });
    chmodSync(folder, USER_ONLY);
    // The native call also settles the letters' case, and spells out Windows' short names, which break a watcher.
    return ok(realpathSync.native(folder));
  } catch (error) {
    return fail(
      'data-folder-unusable',
      `The data folder ${folder} cannot be used (${messageOf(error)}).`,
      'Make it a folder of your own, or set TICKWORK_HOME to one.',
    );
  }
}

export function dataFolderPath(env: NodeJS.ProcessEnv, platform = process.platform): string {
  if (env.TICKWORK_HOME) return path.resolve(env.TICKWORK_HOME);
  const home = homedir();
  if (platform === 'darwin') return path.join(home, 'Library', 'Application Support', 'Tickwork');
  // Local, not roaming: a database must not be synchronised under a running app.
  if (platform === 'win32') return path.join(env.LOCALAPPDATA ?? path.join(home, 'AppData', 'Local'), 'Tickwork');
  const dataHome = env.XDG_DATA_HOME ?? '';
  return path.join(path.isAbsolute(dataHome) ? dataHome : path.join(home, '.local', 'share'), 'tickwork');
}
