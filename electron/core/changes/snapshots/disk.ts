import { lstatSync, type Stats } from 'node:fs';
import { onDisk, parentOf, type Path } from '../paths.ts';

export const PERMISSIONS = 0o7777;

/** Null where nothing is there. */
export type Sight = Stats | 'unreadable' | null;

/** Looks at paths of a folder, never through a link. Each is looked at once, so it is for one moment. */
export class Disk {
  readonly sights = new Map<Path, Sight>();
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  look(path: Path): Sight {
    if (!this.sights.has(path)) this.sights.set(path, this.#lookAnew(path));
    return this.sights.get(path) ?? null;
  }

  #lookAnew(path: Path): Sight {
    const parent = parentOf(path);
    if (parent !== '') {
      const above = this.look(parent);
      if (!isFolder(above)) return above === 'unreadable' ? above : null;
    }
    try {
      return lstatSync(onDisk(this.#folder, path), { throwIfNoEntry: false }) ?? null;
    } catch {
      return 'unreadable';
    }
  }
}

export function isFolder(sight: Sight): boolean {
  return sight !== null && sight !== 'unreadable' && sight.isDirectory();
}

export function stampOf(sight: Sight | undefined): string {
  return sight && sight !== 'unreadable' ? [sight.size, sight.mtimeMs, sight.ctimeMs].join() : '';
}
