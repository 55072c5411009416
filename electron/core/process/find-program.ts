import { delimiter, resolve } from 'node:path';
import which from 'which';

/**
 * The first program of this name in a list of folders such as PATH, with any of Windows' extensions. Each folder is
 * asked apart, because `which` would begin with the current folder on Windows, and an agent may write there.
 */
export function findProgram(name: string, searchPath: string): string | null {
  const folders = /[/\\]/.test(name) ? ['.'] : searchPath.split(delimiter).filter(Boolean);
  for (const folder of folders) {
    const found = which.sync(resolve(folder.replace(/^"(.*)"$/, '$1'), name), { nothrow: true });
    if (found !== null) return found;
  }
  return null;
}
