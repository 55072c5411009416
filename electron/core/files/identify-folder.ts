import { statSync } from 'node:fs';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';

/** Tells a folder from another that was made at the same path, in which a running child would not be. */
export function identifyFolder(path: string): Result<string> {
  const remedy = 'Bring it back, or point the agent at another folder.';
  try {
    // Windows numbers its files beyond what a double can tell apart.
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (stats === undefined) return fail('folder-missing', `The folder ${path} does not exist.`, remedy);
    if (!stats.isDirectory()) return fail('folder-missing', `${path} is a file, not a folder.`, 'Choose a folder.');
    return ok(`${String(stats.dev)}:${String(stats.ino)}`);
  } catch (error) {
    return fail('folder-missing', `The folder ${path} cannot be opened (${messageOf(error)}).`, remedy);
  }
}
