import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { watch } from 'chokidar';
import { MCP_FILE } from '../../../../../shared/mcp/parse-file.ts';
import { messageOf } from '../../../../../shared/problem.ts';
import { keepWatching } from '../../../files/keep-watching.ts';
import { placesAround } from './places.ts';

/** An editor or a switch of branch writes in several steps, and only the last state matters. */
const SETTLE_MS = 100;
const MAX_DEPTH = 5;
/** Large, and holding nothing that runs unasked. The last is there when the folder is a home folder. */
const SKIPPED = ['worktrees', 'node_modules', '.git', 'projects'];

/** Calls back when the configuration of these folders may have changed. Returns the function that stops it. */
export function watchConfiguration(
  folders: string[],
  { onChange, log }: { onChange: () => unknown; log: (message: string) => void },
): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const soon = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      onChange();
    }, SETTLE_MS);
  };
  const watchers = folders.map((folder) =>
    keepWatching([folder], () =>
      watch(folder, {
        ignoreInitial: true,
        depth: MAX_DEPTH,
        ignored: (path) => !matters(relative(folder, path).split(sep)),
      })
        .on('all', soon)
        // A change while the watcher was starting has no event.
        .on('ready', soon)
        .on('error', (error) => log(`Cannot watch ${folder} for new hooks and servers: ${messageOf(error)}`)),
    ),
  );
  return async () => {
    const closed = watchers.map((watcher) => watcher.close());
    clearTimeout(timer);
    await Promise.all(closed);
  };
}

/** A bare folder above may be a busy one, such as `/tmp`. What appears there is found before it could load. */
export function foldersToWatch(folder: string, workplace: string): string[] {
  const around = placesAround(workplace).filter(({ path }) => existsSync(join(path, '.claude')));
  return [...new Set([folder, workplace, ...around.map(({ path }) => path)])];
}

function matters([first = '', ...below]: string[]): boolean {
  return ['', MCP_FILE, '.claude'].includes(first) && !below.some((name) => SKIPPED.includes(name));
}
