import { mkdir, readlink, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import type { ChangeSet, FileContent, FileVersions } from '../../../shared/api/changes.ts';
import { MEGABYTE } from '../../../shared/format.ts';
import { isInside } from '../files/real-path.ts';
import type { GitSurroundings } from '../git/git.ts';
import type { Spawner } from '../process/spawner.ts';
import { listNewCommits, readHead } from './commits.ts';
import { readFileVersions } from './diff/contents.ts';
import { shownFile } from './diff/diffs.ts';
import { compare } from './diff/difference.ts';
import { shownPath } from './paths.ts';
import { Camera } from './snapshots/camera.ts';
import { CAPS } from './snapshots/caps.ts';
import { GitStore } from './snapshots/git-store.ts';
import { SnapshotStore, snapshotsPath } from './snapshots/snapshot-store.ts';
import { type StartingFiles, startingFilesOf } from './starting-files.ts';

export interface Start extends StartingFiles {
  tree: string;
}

export interface ScratchChanges {
  changes: ChangeSet;
  /** By path. The last of very many files are missing. */
  versions: Map<string, FileVersions>;
}

interface Needs {
  /** Empty, and removed by the caller. */
  path: string;
  agentId: number;
  dataFolder: string;
  around: GitSurroundings;
  standby: Spawner['standby'];
}

/** They are stored in the database. */
const MAX_KEPT_CHARACTERS = 8 * MEGABYTE;
const MAX_KEPT_FILES = 500;

/** The snapshots of one scratch copy. It reads the agent's own, and never stands in their line. */
export class ScratchStore {
  readonly #needs: Needs;
  readonly #git: GitStore;

  constructor(needs: Needs) {
    this.#needs = needs;
    const { path, around, standby } = needs;
    this.#git = new GitStore({ path, standby, environment: () => Promise.resolve(around.env) });
  }

  /** For a tick that has no snapshot. */
  async takeNow(folder: string): Promise<Start> {
    const { path, agentId, dataFolder, around, standby } = this.#needs;
    const baseEnv = (): Promise<Record<string, string>> => Promise.resolve(around.env);
    const store = new SnapshotStore({ agentId, dataFolder, path, standby, baseEnv });
    const before = await (await store.cameraFor(folder)).takeOpening();
    await rm(join(path, 'index'), { force: true });
    return { tree: before.tree, ...startingFilesOf({ folder, head: await readHead(folder, around), before }) };
  }

  /** Gives the text files that hold one of `sought`. */
  async checkOut({ tree, folder, folders }: Start, copy: string, sought: string[]): Promise<string[]> {
    const { path, agentId, dataFolder } = this.#needs;
    this.#git.open();
    await mkdir(join(path, 'objects', 'info'), { recursive: true });
    await writeFile(join(path, 'objects', 'info', 'alternates'), join(snapshotsPath(dataFolder, agentId), 'objects'));
    for (const each of ['', ...folders]) await mkdir(join(copy, each), { recursive: true });
    await this.#git.run(['read-tree', '--reset', '-u', tree], { folder: copy });
    const entries = await this.#git.fields(['ls-files', '-z', '--stage']);
    for (const entry of entries.filter((each) => each.startsWith('120000')))
      await redirectLink(shownPath(entry.slice(entry.indexOf('\t') + 1)), folder, copy);
    const search = ['grep', '-z', '-l', '-I', '-F', ...sought.flatMap((text) => ['-e', text])];
    const found = sought.length === 0 ? [] : await this.#git.fields(search, { folder: copy, highestCode: 1 });
    await rm(join(path, 'index'));
    return found.map(shownPath);
  }

  /** Gives the function that finds what has changed in the copy since now. */
  async follow(copy: string): Promise<(hide: (text: string) => string) => Promise<ScratchChanges>> {
    const { around } = this.#needs;
    const camera = new Camera({ store: this.#git, folder: copy, dataPath: null, caps: CAPS });
    const [head, before] = await Promise.all([readHead(copy, around), camera.takeOpening()]);
    return async (hide) => {
      const { files, notCovered } = await compare(this.#git, before, await camera.take());
      const found = await listNewCommits(copy, { head, at: before.at }, around);
      const versions = new Map<string, FileVersions>();
      let room = MAX_KEPT_CHARACTERS;
      for (const file of files.slice(0, MAX_KEPT_FILES)) {
        const whole = await readFileVersions(this.#git, file, hide);
        const size = JSON.stringify(whole).length;
        versions.set(shownPath(file.path), size <= room ? whole : withoutContents(whole));
        if (size <= room) room -= size;
      }
      const shown = files.map((file) => shownFile({ ...file, isPlainlyWritten: true }, false));
      const commits = found.map((commit) => ({ ...commit, subject: hide(commit.subject) }));
      return { changes: { turns: [], files: shown, notCovered, commits }, versions };
    };
  }
}

export function hasTree(store: GitStore, tree: string): Promise<boolean> {
  return store.run(['cat-file', '-e', tree]).then(
    () => true,
    () => false,
  );
}

/** A link into the folder leads into the copy, and any other to where it led. */
async function redirectLink(path: string, folder: string, copy: string): Promise<void> {
  const link = join(copy, path);
  const written = await readlink(link);
  const target = resolve(folder, dirname(path), written);
  const wanted = isInside(folder, target) ? join(copy, relative(folder, target)) : target;
  if (resolve(dirname(link), written) === wanted) return;
  await rm(link);
  await symlink(wanted, link);
}

function withoutContents(versions: FileVersions): FileVersions {
  const cut = (content: FileContent | null): FileContent | null =>
    content && { kind: 'too-large', bytes: content.bytes, mode: content.mode };
  return { old: cut(versions.old), new: cut(versions.new), maskedHunks: null };
}
