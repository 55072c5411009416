import { lstatSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CONTROL_FOLDER, type ControlFile } from '../../../../shared/control-files.ts';
import type { AgentRequests } from '../lifecycle/inputs.ts';

/** The files under `.orchestrator` through which an agent speaks to its supervisor. */
export class ControlFiles {
  /** The agent's folder, and wherever its shell has moved to: relative paths move with a `cd`. */
  #folders: string[] = [];
  /** Files that could not be removed, by their time. Each counts once, or it would ask forever. */
  readonly #stuck = new Map<string, number>();

  reset(folder: string): void {
    this.#folders = [folder];
  }

  alsoIn(cwd: string): void {
    if (!this.#folders.includes(cwd)) this.#folders.push(cwd);
  }

  requests(): AgentRequests {
    return { clear: this.#find('clear-session').length > 0, reset: this.#find('reset-session').length > 0 };
  }

  removeRequests(): void {
    this.#remove('clear-session');
    this.#remove('reset-session');
    this.#folders = this.#folders.slice(0, 1);
  }

  /** When it was written, if it is there. */
  takeDidWork(): number | null {
    return this.#remove('did-work')[0]?.writtenAt ?? null;
  }

  #find(name: ControlFile): { path: string; writtenAt: number }[] {
    return this.#folders.flatMap((folder) => {
      const path = join(folder, CONTROL_FOLDER, name);
      const writtenAt = modifiedAt(path);
      return writtenAt === null || this.#stuck.get(path) === writtenAt ? [] : [{ path, writtenAt }];
    });
  }

  #remove(name: ControlFile): { writtenAt: number }[] {
    const files = this.#find(name);
    for (const { path, writtenAt } of files) {
      try {
        unlinkSync(path);
      } catch {
        this.#stuck.set(path, writtenAt);
      }
    }
    return files;
  }
}

function modifiedAt(path: string): number | null {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? null;
  } catch {
    // `.orchestrator` is a file, or cannot be read: either way it asks nothing.
    return null;
  }
}
