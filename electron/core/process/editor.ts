import { delimiter } from 'node:path';
import { execa } from 'execa';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { findProgram } from './find-program.ts';
import { homeOf } from './install-places.ts';

const USUAL_EDITORS = ['code', 'cursor', 'zed', 'subl', 'codium', 'idea', 'kate'];
/** On macOS, an editor's command is on PATH only once its user has put it there. */
const IN_MAC_APPS = [
  '/Applications/Visual Studio Code.app/Contents/Resources/app/bin',
  '/Applications/Cursor.app/Contents/Resources/app/bin',
  '/Applications/Sublime Text.app/Contents/SharedSupport/bin',
];
const REMEDY = 'Name your editor’s program under Editor in App settings.';

/**
 * Starts the user's editor on an absolute path, and leaves it running. The system's own Open is not used, since it
 * runs a script or a launcher that an agent wrote.
 */
export function openInEditor(path: string, chosen: string | null, env: Record<string, string>): Result<null> {
  const searchPath = [env.PATH, ...IN_MAC_APPS].join(delimiter);
  const names = chosen === null ? USUAL_EDITORS : [chosen.replace(/^~(?=[/\\])/, () => homeOf(env))];
  const [program] = names.flatMap((name) => findProgram(name, searchPath) ?? []);
  if (program === undefined) {
    return fail('no-editor', chosen === null ? 'No editor was found.' : `The editor ${chosen} was not found.`, REMEDY);
  }
  const editor = execa(program, [path], {
    cwd: homeOf(env),
    env,
    extendEnv: false,
    stdio: 'ignore',
    detached: true,
    cleanup: false,
    reject: false,
  });
  editor.nodeChildProcess.unref();
  return editor.pid === undefined ? fail('no-editor', `${program} could not be started.`, REMEDY) : ok(null);
}
