import { type Stats, statSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { messageOf } from '../../../../shared/problem.ts';
import { keepWatching } from '../../files/keep-watching.ts';
import { isPlaceholder } from '../../files/placeholder.ts';
import { compileGlobs } from './globs.ts';

export interface FileChange {
  /** Relative to the folder, with forward slashes. */
  path: string;
  changedAt: number;
}

export interface FileWatchOptions {
  folder: string;
  globs: string[];
  /** Files that were changed after this count too, so that none is missed between two launches. */
  since: number;
  /** Returns false if it could not keep them, and is then given them again. */
  onBurst: (changes: FileChange[]) => boolean;
  onError: (message: string) => void;
}

export interface FileWatcher {
  ready: Promise<void>;
  /** What has changed up to now and is yet to be kept, once the system has had time to tell of it. */
  unreported(): Promise<FileChange[]>;
  /** Ends the burst now. */
  flush(): void;
  close(): Promise<void>;
}

/** A file's time comes from a clock that lags `Date.now()`. */
export const FILE_CLOCK_LAG_MS = 20;
/** A burst ends after this much quiet. It outlasts the pauses of a copy, a checkout or a save. */
const QUIET_MS = 400;
/** A file that is written without end, such as a log, still gets its tick. */
const LONGEST_BURST_MS = 10_000;

/** Reports new and changed files. A deletion is no news, or an agent that empties its queue would wake itself. */
export function watchFiles({ folder, globs, since, onBurst, onError }: FileWatchOptions): FileWatcher {
  const matcher = compileGlobs(folder, globs);
  const touched = new Set<string>();
  // One write can raise several events, and so can a read. A watcher that is opened again raises one for every file.
  const known = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;
  let burstStartedAt = 0;
  let scanning = true;
  let isClosed = false;

  // Files keep their old times when their folder is moved in, as one dragged there while nobody watched.
  const movedIn: string[] = [];
  function noticeFolder(path: string, stats?: Stats): void {
    if (!scanning || !stats || matcher.roots.includes(path)) return;
    // A change inside a folder sets both of its times. A move sets only this one, and those of its new parent.
    if (stats.ctimeMs <= Math.max(since, stats.mtimeMs)) return;
    if ((statOrNull(dirname(path))?.mtimeMs ?? 0) > since) movedIn.push(path + sep);
  }

  function touch(path: string, stats?: Stats): void {
    if (!matcher.matches(path)) return;
    const isOld = scanning && stats && stats.ctimeMs <= since && !movedIn.some((moved) => path.startsWith(moved));
    if (isOld) {
      known.set(path, stampOf(stats.isSymbolicLink() ? statOrNull(path) : stats));
      return;
    }
    if (touched.size === 0) burstStartedAt = performance.now();
    touched.add(path);
    if (!scanning && (!timer || performance.now() - burstStartedAt < LONGEST_BURST_MS)) flushLater();
  }

  function flushLater(): void {
    clearTimeout(timer);
    timer = setTimeout(flush, QUIET_MS);
  }

  function touchedFiles(): { path: string; stamp: string; changedAt: number }[] {
    // What is gone again was an editor's temporary file.
    return [...touched].sort().flatMap((path) => {
      const stats = statOrNull(path);
      const stamp = stampOf(stats);
      return stats && known.get(path) !== stamp && !isPlaceholder(path)
        ? { path, stamp, changedAt: stats.ctimeMs }
        : [];
    });
  }

  function named({ path, changedAt }: FileChange): FileChange {
    return { path: matcher.name(path), changedAt };
  }

  async function unreported(): Promise<FileChange[]> {
    await sleep(QUIET_MS);
    return touchedFiles().map(named);
  }

  function flush(): void {
    if (isClosed) return;
    clearTimeout(timer);
    timer = undefined;
    const files = touchedFiles();
    if (files.length > 0 && !onBurst(files.map(named))) {
      flushLater();
      return;
    }
    for (const { path, stamp } of files) known.set(path, stamp);
    touched.clear();
  }

  const { promise: ready, resolve: becomeReady } = Promise.withResolvers<undefined>();
  const watcher = keepWatching(matcher.roots, () =>
    watch(matcher.roots, { ignored: matcher.isPruned, alwaysStat: true, ignorePermissionErrors: true })
      .on('addDir', noticeFolder)
      .on('add', touch)
      .on('change', touch)
      .on('unlink', (path) => known.delete(path))
      .on('error', (error) => {
        onError(messageOf(error));
      })
      .once('ready', () => {
        scanning = false;
        flushLater();
        becomeReady(undefined);
      }),
  );

  async function close(): Promise<void> {
    isClosed = true;
    clearTimeout(timer);
    await watcher.close();
  }

  return { ready, unreported, flush, close };
}

function stampOf(stats: Stats | null): string {
  return [stats?.ino, stats?.size, stats?.mtimeMs].join();
}

/** Through a link, whose own times stay the same when its target is written. */
function statOrNull(path: string): Stats | null {
  try {
    return statSync(path);
  } catch {
    return null;
  }
}
