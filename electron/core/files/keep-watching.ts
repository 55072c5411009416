import { statSync } from 'node:fs';
import { join, sep } from 'node:path';

interface Watcher {
  close(): Promise<void>;
}

interface KeptWatch {
  roots: { path: string; identity: string | null }[];
  open: () => Watcher;
  watcher: Watcher;
}

/** Nothing tells a watcher that a folder above its own has moved, or that a link now leads elsewhere. */
const POLL_MS = 1000;

/** Chokidar shares one handle for each path within the process, so every user of it must be in here. */
const watches = new Set<KeptWatch>();
let timer: NodeJS.Timeout | undefined;

/** A watch follows a folder that is moved away. This opens it again when another folder stands at one of `paths`. */
export function keepWatching(paths: string[], open: () => Watcher): Watcher {
  const watch = { roots: paths.map((path) => ({ path, identity: identify(path) })), open, watcher: open() };
  watches.add(watch);
  timer ??= setInterval(() => void reopenReplaced(), POLL_MS).unref();
  return {
    close: () => {
      watches.delete(watch);
      if (watches.size === 0) {
        clearInterval(timer);
        timer = undefined;
      }
      return watch.watcher.close();
    },
  };
}

async function reopenReplaced(): Promise<void> {
  const replaced: string[] = [];
  for (const root of [...watches].flatMap(({ roots }) => roots)) {
    const identity = identify(root.path);
    if (identity !== root.identity) replaced.push(root.path);
    root.identity = identity;
  }
  const stale = [...watches]
    .filter(({ roots }) => roots.some(({ path }) => replaced.some((other) => overlap(path, other))))
    .map((watch) => ({ watch, closing: watch.watcher }));
  // All close before any opens, or a new one would be handed the handle of the old folder.
  await Promise.allSettled(stale.map(({ closing }) => closing.close()));
  for (const { watch, closing } of stale) {
    if (watches.has(watch) && watch.watcher === closing) watch.watcher = watch.open();
  }
}

function overlap(one: string, other: string): boolean {
  const [first, second] = [join(one, sep), join(other, sep)];
  return first.startsWith(second) || second.startsWith(first);
}

/** Null for what is no folder. */
function identify(path: string): string | null {
  try {
    // Windows numbers its files beyond what a double can tell apart.
    const stats = statSync(path, { bigint: true });
    return stats.isDirectory() ? [stats.dev, stats.ino].join() : null;
  } catch {
    return null;
  }
}
