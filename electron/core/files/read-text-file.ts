import { readFileSync, statSync } from 'node:fs';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { isPlaceholder } from './placeholder.ts';

/** Configuration is small. The limit keeps a stray large file from stalling every agent. */
const MAX_CONFIG_BYTES = 1024 * 1024;

/** The exact text, byte-order mark included, or null where there is no file. */
export function readTextFile(path: string): Result<string | null> {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats === undefined || (stats.size === 0 && isPlaceholder(path))) return ok(null);
    if (!stats.isFile()) return fail('not-a-file', `${path} is not a file.`, 'Put a file in its place, or remove it.');
    if (stats.size > MAX_CONFIG_BYTES) {
      return fail('file-too-large', `${path} is larger than the limit of 1 MB.`, 'Check that it is the right file.');
    }
    return ok(new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path)));
  } catch (error) {
    const remedy = 'Check that you may read it, and that it is saved as UTF-8.';
    return fail('file-unreadable', `${path} cannot be read: ${messageOf(error)}.`, remedy);
  }
}
