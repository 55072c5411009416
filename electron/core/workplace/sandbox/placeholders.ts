import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Walls } from '../../../../shared/sandbox/walls.ts';
import { isPlaceholder, PLACEHOLDER_NAMES } from '../../files/placeholder.ts';
import { isInside, realPath } from '../../files/real-path.ts';
import type { DriverSecrets } from '../../interfaces/workplace.ts';
import { isAnyMounted } from './mounts.ts';
import { type Repository, repositoryOf } from './repository.ts';

/** Looks after the empty files that a sandbox puts in one folder while a command runs. */
export class Placeholders {
  readonly #folder: string;
  readonly #paths: string[];
  readonly #litter: string[];
  readonly #owner: string;

  /** `owner` tells apart those who work in one repository. */
  constructor({ folder, locked }: Pick<Walls, 'folder' | 'locked'>, driver: DriverSecrets, owner: string) {
    const inFolder = (names: string[]): string[] => names.map((name) => join(folder, name));
    const own = locked.filter((path) => isInside(folder, path) && !isInside(join(folder, '.git'), path));
    this.#folder = folder;
    this.#paths = [...new Set([...inFolder([...PLACEHOLDER_NAMES, ...driver.placeholders]), ...own])];
    this.#litter = inFolder(driver.litter);
    this.#owner = owner;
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
    const repository = repositoryOf(this.#folder);
    const inGit = (name: string): string[] => (repository ? [join(repository.commonFolder, name)] : []);
    const left = [...this.#paths, ...['config.lock', 'objects/info/alternates'].flatMap(inGit)].filter(
      (path) => isPlaceholder(path) && realPath(path) === path,
    );
    // It would make git take its settings from elsewhere, and no placeholder can stand in its way.
    for (const path of inGit('commondir')) rmSync(path, { force: true, recursive: true });
    // Removing one from under a command would lift that wall.
    if (left.length > 0 && isAnyMounted(left)) return;
    for (const path of left) rmSync(path, { force: true });
    if (repository) this.#exclude(repository, '');
  }

  /** Also the empty folders, which a running child would only make again. */
  clearAll(): void {
    this.clear();
    for (const folder of this.#litter) {
      const isFolder = realPath(folder) === folder && lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
      if (isFolder && readdirSync(folder).length === 0 && !isAnyMounted([folder])) rmdirSync(folder);
    }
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
