import { resolve } from 'node:path';
import { realPath } from '../../files/real-path.ts';
import type { AgentStore } from '../../store/agent-store.ts';
import { isOwnWrite } from '../../store/own-writes.ts';
import { FILE_CLOCK_LAG_MS, type FileChange } from './file-watcher.ts';

/** What Tickwork writes itself, as in an undo, is no news. */
export function withoutOwnWrites({ database }: AgentStore, folder: string, changes: FileChange[]): FileChange[] {
  const realFolder = realPath(folder);
  return changes.filter(({ path, changedAt }) => {
    const file = realPath(resolve(realFolder, path));
    return !isOwnWrite(database, file, { from: Math.floor(changedAt), to: changedAt + FILE_CLOCK_LAG_MS });
  });
}
