import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { childOf, foldersAbove, nameOf, type Path, pathOf } from '../paths.ts';
import { type Disk, stampOf } from './disk.ts';
import { asFields, type GitStore } from './git-store.ts';
import { findRepository, indexBytes, listTracked, outerIgnoreRules } from './users-repository.ts';

export const RULES_FILE = '.gitignore';

/** For a folder with no rules of its own. */
const USUAL_RULES = ['node_modules/', '__pycache__/', '.venv/', '.DS_Store'];

/** Nobody misses these: a program makes them again. */
const GENERATED =
  /(\.(log(\.\d+)?|te?mp|pid|sw[a-p]|py[co]|[oad]|obj|so|dll|exe|class|map|out|cache|tsbuildinfo)|~|^\.(DS_Store|eslintcache|coverage)|^Thumbs\.db)$/;

/** `small` is ignored, but is kept if it is small. */
export type Standing = 'plain' | 'small' | 'ignored';

/** What git ignores in one folder. Git is asked only about new paths, or after a rule has changed. */
export class IgnoreRules {
  /** What the user's own repository tracks. */
  tracked = new Set<Path>();
  readonly #store: GitStore;
  readonly #folder: string;
  #outerRules = '';
  #indexBytes = 0;
  #earlier = new Map<Path, boolean>();
  #verdicts = new Map<Path, boolean>();
  /** Of the rule files on which the verdicts rest. */
  #stamps = new Map<Path, string>();

  constructor(store: GitStore, folder: string) {
    this.#store = store;
    this.#folder = folder;
  }

  /** Before each look at the folder. True if something outside the folder's own rule files has changed. */
  async refresh(disk: Disk): Promise<boolean> {
    const repository = findRepository(this.#folder);
    const rules = [...USUAL_RULES, ...(repository ? outerIgnoreRules(repository, this.#folder) : [])].join('\n');
    const bytes = repository ? indexBytes(repository) : 0;
    const [hasNewRules, hasNewIndex] = [rules !== this.#outerRules, bytes !== this.#indexBytes];
    if (hasNewRules) writeFileSync(join(this.#store.path, 'info', 'exclude'), rules);
    if (hasNewIndex) this.tracked = repository ? await listTracked(this.#store, repository, this.#folder) : new Set();
    const isAsBefore = !hasNewRules && [...this.#stamps].every(([path, stamp]) => stampOf(disk.look(path)) === stamp);
    this.#earlier = isAsBefore ? this.#verdicts : new Map<Path, boolean>();
    this.#verdicts = new Map();
    this.#stamps = new Map();
    this.#outerRules = rules;
    this.#indexBytes = bytes;
    return hasNewRules || hasNewIndex;
  }

  /** Before `standing` is asked about these. */
  async learn(paths: Path[], disk: Disk): Promise<void> {
    const unknown: Path[] = [];
    for (const path of new Set(paths.flatMap((each) => [...foldersAbove(each), each]))) {
      const key = keyOf(path, disk);
      if (this.#verdicts.has(key)) continue;
      const rulesFile = childOf(foldersAbove(path).at(-1) ?? '', RULES_FILE);
      this.#stamps.set(rulesFile, stampOf(disk.look(rulesFile)));
      this.#verdicts.set(key, this.#earlier.get(key) ?? false);
      if (!this.#earlier.has(key)) unknown.push(path);
    }
    if (unknown.length === 0) return;
    // Without the `./`, a name that starts with a colon would be taken for a pattern.
    const options = { folder: this.#folder, input: asFields(unknown.map((path) => `./${path}`)), highestCode: 1 };
    const ignored = await this.#store.fields(['check-ignore', '--no-index', '-z', '--stdin'], options);
    for (const path of ignored) this.#verdicts.set(keyOf(path.slice('./'.length), disk), true);
  }

  /** A rule from outside the folder's own files names just this path. */
  isExcludedByName(path: Path): boolean {
    return pathOf(this.#outerRules.replace(/\\(.)/g, '$1')).split('\n').includes(`/${path}`);
  }

  standing(path: Path, disk: Disk): Standing {
    const key = keyOf(path, disk);
    if (!this.#verdicts.get(key) || (key === path && this.tracked.has(path))) return 'plain';
    const isInIgnoredFolder = foldersAbove(path).some((folder) => this.#verdicts.get(`${folder}/`));
    return key !== path || isInIgnoredFolder || GENERATED.test(nameOf(path)) ? 'ignored' : 'small';
  }
}

/** A rule may hold for a folder and not for a file of the same name. */
function keyOf(path: Path, disk: Disk): string {
  const sight = disk.look(path);
  return sight !== 'unreadable' && sight?.isDirectory() ? `${path}/` : path;
}
