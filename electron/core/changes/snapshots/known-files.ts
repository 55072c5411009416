import type { Stats } from 'node:fs';
import type { Path } from '../paths.ts';
import { PERMISSIONS } from './disk.ts';
import { expectedMode, isProgram } from './snapshot.ts';

interface Facts {
  bytes: number;
  inode: number;
  changedAt: number;
}

/** Git compares times by the second, and some file systems keep them by two. */
const COARSE_TIME_MS = 2000;
const COMMON_MODE = 0o644;

/** The files in the store's index, with what git does not keep of them. */
export class KnownFiles {
  readonly unusualModes = new Map<Path, number>();
  usualMode = COMMON_MODE;
  bytes = 0;
  /** They changed so shortly before the last look that git could miss a second change. */
  recent: Path[] = [];
  readonly #facts = new Map<Path, Facts | null>();

  /** Nothing is known of these yet but their names. */
  constructor(paths: Path[]) {
    for (const path of paths) this.#facts.set(path, null);
    this.recent = paths;
  }

  get count(): number {
    return this.#facts.size;
  }

  has(path: Path): boolean {
    return this.#facts.has(path);
  }

  inodeOf(path: Path): number | undefined {
    return this.#facts.get(path)?.inode;
  }

  /** It has not changed since it was last kept, for certain. */
  isAsKept(path: Path, stats: Stats): boolean {
    const facts = this.#facts.get(path);
    return facts?.changedAt === stats.ctimeMs && facts.inode === stats.ino && facts.bytes === stats.size;
  }

  update(kept: Map<Path, Stats>, gone: Path[], lookedAt: number): void {
    if (this.bytes === 0 && kept.size >= this.count - gone.length) this.usualMode = commonestMode(kept);
    for (const path of [...gone, ...kept.keys()]) {
      this.bytes -= this.#facts.get(path)?.bytes ?? 0;
      this.#facts.delete(path);
      this.unusualModes.delete(path);
    }
    this.recent = [];
    for (const [path, stats] of kept) {
      this.#facts.set(path, { bytes: stats.size, inode: stats.ino, changedAt: stats.ctimeMs });
      this.bytes += stats.size;
      if (stats.ctimeMs > lookedAt - COARSE_TIME_MS) this.recent.push(path);
      const mode = stats.mode & PERMISSIONS;
      if (stats.isFile() && mode !== expectedMode(this.usualMode, isProgram(mode))) this.unusualModes.set(path, mode);
    }
  }
}

function commonestMode(files: Map<Path, Stats>): number {
  const plain = [...files.values()].filter((stats) => stats.isFile() && !isProgram(stats.mode));
  const groups = [...Map.groupBy(plain, (stats) => stats.mode & PERMISSIONS)];
  return groups.toSorted(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? COMMON_MODE;
}
