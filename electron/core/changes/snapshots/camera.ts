import { existsSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { childOf, foldersAbove, nameOf, type Path } from '../paths.ts';
import { Trouble } from '../trouble.ts';
import type { Caps } from './caps.ts';
import { Disk, isFolder, PERMISSIONS } from './disk.ts';
import { asFields, type GitStore } from './git-store.ts';
import { IgnoreRules, RULES_FILE } from './ignore-rules.ts';
import { KnownFiles } from './known-files.ts';
import { writeTree } from './objects.ts';
import type { Snapshot } from './snapshot.ts';
import { inBatches, survey, tooLarge } from './survey.ts';

interface Needs {
  store: GitStore;
  /** With its links resolved. */
  folder: string;
  /** Tickwork's data folder, where that is inside the agent's. */
  dataPath: Path | null;
  caps: Caps;
}

interface Look {
  /** Kept whatever the ignore rules say. */
  wanted?: Set<Path>;
  /** Kept until now, and to be judged by the ignore rules anew. */
  doubted?: Set<Path>;
  /** The child is preparing its request to the model meanwhile, and two runs of git at once would hold it up. */
  isBesideChild?: boolean;
}

const DAMAGED_INDEX = /index file|broken index/;

/** Takes the snapshots of one folder, one at a time. Git finds what may have changed, and only that is looked at. */
export class Camera {
  readonly folder: string;
  /** When the turn began. A new file that is older came from elsewhere. */
  openedAt = 0;
  readonly #needs: Needs;
  #rules: IgnoreRules;
  #known: KnownFiles | null = null;
  #last: Snapshot | null = null;
  /** They may be empty, and then git would not say that they are gone. */
  #bareFolders: Path[] = [];
  #hasNewRules = true;

  constructor(needs: Needs) {
    this.folder = needs.folder;
    this.#needs = needs;
    this.#rules = new IgnoreRules(needs.store, needs.folder);
  }

  /** Before a turn. Only here is a file let go that git has come to ignore, so no turn hides a change that way. */
  async takeOpening(): Promise<Snapshot> {
    this.openedAt = 0;
    let snapshot = await this.#lookTwice({ isBesideChild: true });
    if (this.#hasNewRules && existsSync(this.folder)) snapshot = await this.#applyNewRules(snapshot);
    // By the clock that gives files their times, which lags behind `Date.now`.
    const marker = join(this.#needs.store.path, 'opened');
    writeFileSync(marker, snapshot.tree);
    this.openedAt = statSync(marker).mtimeMs;
    return snapshot;
  }

  async take(wanted = new Set<Path>()): Promise<Snapshot> {
    if (wanted.size > 0) this.#hasNewRules = true;
    return this.#lookTwice({ wanted });
  }

  async #applyNewRules(snapshot: Snapshot): Promise<Snapshot> {
    const { store, folder } = this.#needs;
    const doubted = await store.fields(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], { folder });
    const wanted = [...this.#rules.tracked].filter((path) => !this.#known?.has(path));
    const isSettled = doubted.length + wanted.length + snapshot.ignored.size === 0;
    const look = { wanted: new Set(wanted), doubted: new Set([...doubted, ...snapshot.ignored]) };
    const settled = isSettled ? snapshot : await this.#lookTwice(look);
    this.#hasNewRules = false;
    return settled;
  }

  /** A file may change under git's hands, and a power cut may have damaged the index. */
  async #lookTwice(look: Look): Promise<Snapshot> {
    if (this.#needs.store.open()) this.#forget();
    try {
      return await this.#look(look);
    } catch (error) {
      this.#forget();
      if (error instanceof Trouble && error.problem.code !== 'snapshot') throw error;
      if (error instanceof Trouble && DAMAGED_INDEX.test(error.message)) this.#remove('index');
      this.#remove('index.lock');
      return this.#look(look).catch((again: unknown) => {
        this.#forget();
        throw again;
      });
    }
  }

  async #look({ wanted = new Set(), doubted = new Set(), isBesideChild = false }: Look): Promise<Snapshot> {
    const { store, folder, caps, dataPath } = this.#needs;
    const at = Date.now();
    if (!existsSync(folder)) return this.#ofNothing(at);
    const findingDirty = store.fields(['diff-files', '-z', '--name-only'], { folder });
    if (isBesideChild) await findingDirty;
    const [dirty, others] = await Promise.all([
      findingDirty,
      store.fields(['ls-files', '-z', '--others', '--directory'], { folder }),
    ]);
    const known = (this.#known ??= new KnownFiles(await store.fields(['ls-files', '-z'])));
    const disk = new Disk(folder);
    if (await this.#rules.refresh(disk)) this.#hasNewRules = true;

    const unreported = [...known.recent, ...wanted, ...doubted, ...(this.#last?.leftOut.keys() ?? [])];
    await inBatches([...unreported, ...this.#bareFolders], (path) => disk.look(path));
    const paths = [
      ...dirty,
      ...others.map((path) => path.replace(/\/$/, '')),
      ...unreported.filter((path) => !isFolder(disk.look(path))),
      ...this.#repositories(disk),
    ];
    const ignored = new Set([...(this.#last?.ignored ?? [])].filter((path) => !doubted.has(path)));
    const isWanted = (path: Path): boolean => wanted.has(path) || (known.has(path) && !doubted.has(path));
    const found = await survey(paths, { folder, disk, rules: this.#rules, caps, dataPath, isWanted, ignored });

    const gone = [...new Set(paths)].filter((path) => known.has(path) && !found.kept.has(path));
    const isDirty = new Set(dirty);
    const changed = [...found.kept].filter(([path, stats]) => isDirty.has(path) || !known.isAsKept(path, stats));
    const movedIn = this.#findMovedIn(changed, gone, known);
    const touched = [...gone, ...changed.filter(([path, stats]) => !known.isAsKept(path, stats)).map(([path]) => path)];
    if (touched.some((path) => nameOf(path) === RULES_FILE)) this.#hasNewRules = true;
    known.update(found.kept, gone, at);
    if (known.count > caps.folderFiles || known.bytes > caps.folderBytes) throw tooLarge(folder, caps);

    for (const path of gone) ignored.delete(path);
    this.#bareFolders = [...new Set([...found.entered, ...found.leftOut.keys(), ...gone.flatMap(foldersAbove)])];
    this.#last = {
      tree: await this.#store(changed, gone),
      at,
      usualMode: known.usualMode,
      unusualModes: new Map(known.unusualModes),
      folders: foldersAfter(this.#last?.folders, disk),
      ignored,
      leftOut: found.leftOut,
      movedIn,
    };
    return this.#last;
  }

  async #store(changed: [Path, Stats][], gone: Path[]): Promise<string> {
    const { store, folder } = this.#needs;
    if (this.#last && changed.length + gone.length === 0) return this.#last.tree;
    const update = async (flags: string[], paths: Path[]): Promise<unknown> =>
      paths.length > 0 && store.run(['update-index', ...flags, '-z', '--stdin'], { folder, input: asFields(paths) });
    await update(['--force-remove'], gone);
    await update(
      ['--add', '--replace'],
      changed.map(([path]) => path),
    );
    return store.line(['write-tree']);
  }

  /** Git never lists a `.git`. Each folder is searched for one once, and from then on each new folder. */
  #repositories(disk: Disk): Path[] {
    if (this.#last) return ['.git', ...[...this.#last.leftOut.keys()].filter((path) => nameOf(path) === '.git')];
    const folders = [...disk.sights].filter(([, sight]) => isFolder(sight)).map(([path]) => path);
    return ['', ...folders].map((path) => childOf(path, '.git'));
  }

  #findMovedIn(changed: [Path, Stats][], gone: Path[], known: KnownFiles): Set<Path> {
    if (this.openedAt === 0) return new Set();
    const covered = new Set([...gone, ...changed.map(([path]) => path)].map((path) => known.inodeOf(path)));
    // A file system that keeps no time of birth gives 0.
    const isOld = ({ birthtimeMs }: Stats): boolean => birthtimeMs > 0 && birthtimeMs < this.openedAt;
    // After a restart no inode is known, and a file that was edited in place must not pass for another one.
    const isOther = (path: Path): boolean => !known.has(path) || known.inodeOf(path) !== undefined;
    const arrivals = changed.filter(([path, stats]) => isOther(path) && isOld(stats) && !covered.has(stats.ino));
    return new Set([...(this.#last?.movedIn ?? []), ...arrivals.map(([path]) => path)]);
  }

  /** A turn can delete the folder itself. */
  async #ofNothing(at: number): Promise<Snapshot> {
    const { usualMode } = new KnownFiles([]);
    const tree = await writeTree(this.#needs.store, []);
    const empty = { unusualModes: new Map(), folders: new Map(), leftOut: new Map() };
    return { ...empty, tree, at, usualMode, ignored: new Set(), movedIn: new Set() };
  }

  #forget(): void {
    this.#known = null;
    this.#last = null;
    this.#hasNewRules = true;
    this.#rules = new IgnoreRules(this.#needs.store, this.folder);
  }

  #remove(name: string): void {
    rmSync(join(this.#needs.store.path, name), { force: true });
  }
}

function foldersAfter(earlier: Map<Path, number> | undefined, disk: Disk): Map<Path, number> {
  const folders = new Map(earlier);
  for (const [path, sight] of disk.sights) {
    if (sight === 'unreadable') continue;
    if (sight?.isDirectory()) folders.set(path, sight.mode & PERMISSIONS);
    else folders.delete(path);
  }
  return folders;
}
