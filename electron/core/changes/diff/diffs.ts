import type { ChangedFile, ChangeScope, ChangeSet, FileVersions } from '../../../../shared/api/changes.ts';
import type { Result } from '../../../../shared/problem.ts';
import type { AgentStore } from '../../store/agent-store.ts';
import { shownPath } from '../paths.ts';
import { notCoveredIn, readRecords, type RecordedFile, type TurnRecord, turnsOf } from '../records.ts';
import type { SnapshotStore } from '../snapshots/snapshot-store.ts';
import { attempt, Trouble } from '../trouble.ts';
import { patchOf, readFileVersions } from './contents.ts';
import { sumOf } from './sum.ts';

interface Needs {
  store: AgentStore;
  snapshots: Pick<SnapshotStore, 'git' | 'inLine'>;
  /** An agent that has not run in this launch has yet to read its secrets. */
  masker: () => Promise<(text: string) => string>;
}

interface Diff {
  records: TurnRecord[];
  files: RecordedFile[];
}

/** What an agent's turns changed, as a person may see it. */
export class Diffs {
  readonly #needs: Needs;
  /** A person asks for one file after another of the same diff. */
  #last: { key: string; diff: Diff } | null = null;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  list(scope: ChangeScope): Promise<Result<ChangeSet>> {
    return attempt(async () => {
      const { records, files } = await this.#read(scope);
      const undone = new Set(scope.kind === 'turn' ? records.flatMap((record) => [...record.undone]) : []);
      return {
        turns: turnsOf(records),
        files: files.map((file) => shownFile(file, undone.has(file.path))),
        notCovered: notCoveredIn(records),
        commits: records.flatMap(({ commits }) => commits),
      };
    });
  }

  file(scope: ChangeScope, path: string): Promise<Result<FileVersions>> {
    return attempt(async () => {
      const file = (await this.#read(scope)).files.find((each) => shownPath(each.path) === path);
      if (!file)
        throw new Trouble('no-such-file', `${path} is not among these changes.`, 'Choose a file from the list.');
      return readFileVersions(this.#needs.snapshots.git, file, await this.#needs.masker());
    });
  }

  patch(scope: ChangeScope): Promise<Result<{ base64: string }>> {
    const { snapshots, masker } = this.#needs;
    return attempt(async () => {
      const [{ files }, hide] = await Promise.all([this.#read(scope), masker()]);
      if (files.length === 0) return { base64: '' };
      return { base64: (await snapshots.inLine(() => patchOf(snapshots.git, files, hide))).toString('base64') };
    });
  }

  /** After any change to the records or the store. */
  forget(): void {
    this.#last = null;
  }

  async #read(scope: ChangeScope): Promise<Diff> {
    const { store, snapshots } = this.#needs;
    const key = JSON.stringify(scope);
    if (this.#last?.key === key) return this.#last.diff;
    const read = async (): Promise<Diff> => {
      const records = readRecords(store, scope);
      // A turn's own diff stays when it is undone.
      const changes = records.flatMap(({ files, undone }) =>
        files.filter(({ path }) => scope.kind === 'turn' || !undone.has(path)),
      );
      const diff = {
        records,
        files: records.length > 1 && changes.length > 0 ? await sumOf(snapshots.git, changes) : changes,
      };
      this.#last = { key, diff };
      return diff;
    };
    return snapshots.inLine(read);
  }
}

export function shownFile(file: RecordedFile, isUndone: boolean): ChangedFile {
  const { added, removed, isBinary, isPrivate, isPlainlyWritten } = file;
  const oldPath = file.oldPath === undefined ? null : shownPath(file.oldPath);
  return {
    path: shownPath(file.path),
    status: statusOf(file),
    oldPath,
    added,
    removed,
    isBinary,
    isPrivate,
    isPlainlyWritten,
    isUndone,
  };
}

function statusOf(file: RecordedFile): ChangedFile['status'] {
  if (file.oldPath !== undefined) return 'renamed';
  if (file.old === null) return 'added';
  return file.new === null ? 'deleted' : 'changed';
}
