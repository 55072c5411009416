import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Walls } from '../../../../shared/sandbox/walls.ts';
import { isPlaceholder, PLACEHOLDER_NAMES } from '../../files/placeholder.ts';
import { isInside, realPath } from '../../files/real-path.ts';
import type { DriverSecrets } from '../../interfaces/workplace.ts';
import { notePlaceholders } from '../../process/left-placeholders.ts';
import { isAnyMounted } from '../../process/mounts.ts';
import { type Repository, repositoryOf } from './repository.ts';

export type Site = Pick<Walls, 'folder' | 'locked' | 'writable'>;

/** While it stands nobody can change git's settings, so it is held only for the child, whose sandbox needs it. */
const CONFIG_LOCK = 'config.lock';

/** What each holder keeps standing. It is the whole process's, since any two agents may share a folder. */
const held = new Map<Placeholders, string[]>();
/** Clearing that has to wait for another's command, by whose it is. Each says whether it is done. */
const putOff = new Map<string, () => boolean>();

/** Looks after the empty files that stand in one folder while a confined command runs. */
export class Placeholders {
  readonly #folder: string;
  readonly #paths: string[];
  /** Those that a sandbox would put up itself, in git's folder too. */
  readonly #needed: string[];
  readonly #litter: string[];
  readonly #owner: string;
  /** The child's calls that may be running a command. */
  readonly #calls = new Set<string>();

  /** `owner` tells apart those who work in one repository. */
  constructor({ folder, locked, writable }: Site, driver: DriverSecrets, owner: string) {
    const inFolder = (names: string[]): string[] => names.map((name) => join(folder, name));
    const own = locked.filter((path) => isInside(folder, path) && !isInside(join(folder, '.git'), path));
    this.#folder = folder;
    this.#paths = [...new Set([...inFolder([...PLACEHOLDER_NAMES, ...driver.placeholders]), ...own])];
    const exposed = locked.filter((path) => writable.some((open) => isInside(open, path)));
    this.#needed = [...new Set([...inFolder(PLACEHOLDER_NAMES), ...exposed])];
    this.#litter = inFolder(driver.litter);
    this.#owner = owner;
  }

  /**
   * Puts them up before a sandbox does, and keeps them until `clear`. A sandbox removes those that it made when its own
   * command ends, which lifts the wall of another that runs and fails one that is starting. It leaves those that it finds.
   * `callId` is given for a command of the child's.
   */
  hold(spawnerId: string, callId?: string): void {
    if (callId !== undefined) this.#calls.add(callId);
    if (process.platform === 'linux') {
      const paths = [...this.#needed, ...(callId === undefined ? [] : this.#inGit(CONFIG_LOCK))];
      // A sandbox also mounts on those that it finds in a subfolder, where another agent may work.
      const below = [...held.values()]
        .flat()
        .filter((path) => isInside(this.#folder, path) && basename(path) !== CONFIG_LOCK);
      held.set(this, [...new Set([...paths, ...below])]);
      notePlaceholders(spawnerId, paths);
    }
    this.hide();
    for (const path of held.get(this) ?? []) this.#putUp(path);
  }

  /** Between commands they would be in the way of the file tools, and of the user's `git config`. */
  endCall(callId: string): void {
    if (this.#calls.delete(callId) && this.#calls.size === 0) this.clear();
  }

  /** Keeps them out of `git status` and `git add`, the user's too. */
  hide(): void {
    const repository = repositoryOf(this.#folder);
    if (repository === null) return;
    const patterns = this.#paths
      .filter((path) => !existsSync(path) || isPlaceholder(path))
      .map(
        (path) =>
          `/${relative(repository.top, path)
            .replace(/[*?[\\ ]/g, '\\$&')
            .replaceAll('\n', '?')}\n`,
      );
    this.#exclude(repository, patterns.join(''));
  }

  /** Removes those that no running command needs, as a kill leaves them, and lets git see their names again. */
  clear(): void {
    this.#release('files', () => this.#removeFiles());
  }

  /** Also the empty folders, which a running child would only make again. */
  clearAll(): void {
    this.#release('all', () => this.#removeFiles() && this.#removeLitter());
  }

  #putUp(path: string): void {
    if (existsSync(path) || realPath(path) !== path) return;
    try {
      if (this.#litter.includes(path)) mkdirSync(path);
      else writeFileSync(path, '', { flag: 'wx', mode: 0o444 });
    } catch {
      // Its folder is missing or read-only, and the sandbox sees to that.
    }
  }

  #release(extent: string, remove: () => boolean): void {
    held.delete(this);
    // It would make git take its settings from elsewhere, and no placeholder can stand in its way.
    for (const path of this.#inGit('commondir')) rmSync(path, { force: true, recursive: true });
    putOff.set(JSON.stringify([this.#owner, extent, this.#needed]), remove);
    for (const [key, attempt] of [...putOff]) {
      // First, so that one that throws is not in everyone's way from then on.
      putOff.delete(key);
      if (!attempt()) putOff.set(key, attempt);
    }
  }

  #removeFiles(): boolean {
    const inGit = [CONFIG_LOCK, 'objects/info/alternates'].flatMap((name) => this.#inGit(name));
    const left = [...new Set([...this.#paths, ...this.#needed, ...inGit])].filter(
      (path) => isPlaceholder(path) && realPath(path) === path,
    );
    const free = left.filter((path) => !isHeld(path));
    // Removing one from under a command would lift that wall.
    if (free.length > 0 && isAnyMounted(free)) return false;
    for (const path of free) rmSync(path, { force: true });
    if (free.length < left.length) return false;
    const repository = repositoryOf(this.#folder);
    if (repository) this.#exclude(repository, '');
    return true;
  }

  #removeLitter(): boolean {
    for (const folder of this.#litter) {
      const isFolder = realPath(folder) === folder && lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
      if (!isFolder || readdirSync(folder).length > 0) continue;
      if (isHeld(folder) || isAnyMounted([folder])) return false;
      rmdirSync(folder);
    }
    return true;
  }

  #inGit(name: string): string[] {
    const repository = repositoryOf(this.#folder);
    return repository ? [join(repository.commonFolder, name)] : [];
  }

  #exclude({ commonFolder }: Repository, lines: string): void {
    const file = join(commonFolder, 'info', 'exclude');
    const stats = lstatSync(file, { throwIfNoEntry: false });
    // The agent may be able to write here, and could lead this write elsewhere.
    if (realPath(file) !== file || stats?.isFile() === false) return;
    const start = `\n# Tickwork ${this.#owner}: a sandbox's placeholders, until its commands have ended\n`;
    const end = `# End of ${this.#owner}\n`;
    // As bytes, so that the user's lines stay exactly as they are.
    const before = stats === undefined ? '' : readFileSync(file, 'latin1');
    const [head = '', rest = ''] = before.split(start);
    const block = lines === '' ? '' : start + Buffer.from(lines).toString('latin1') + end;
    const after = head + block + (rest.split(end).at(-1) ?? '');
    if (after === before) return;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, after, 'latin1');
  }
}

function isHeld(path: string): boolean {
  return [...held.values()].flat().some((each) => isInside(each, path));
}
