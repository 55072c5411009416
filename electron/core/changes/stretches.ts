import { relative, resolve, sep } from 'node:path';
import type { NotCovered } from '../../../shared/api/changes.ts';
import { listedBriefly, whyNotCovered } from '../../../shared/change-words.ts';
import { MINUTE_MS } from '../../../shared/duration.ts';
import { counted } from '../../../shared/format.ts';
import { describeProblem, type Problem } from '../../../shared/problem.ts';
import { isEnvFile } from '../files/private-file.ts';
import { realPath } from '../files/real-path.ts';
import type { GitSurroundings } from '../git/git.ts';
import type { Journal } from '../journal/journal.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { selectEntries } from '../store/entries.ts';
import { listEvents } from '../store/events.ts';
import { saveStartingFiles } from '../store/tick-inputs.ts';
import { countChanges, insertTurnChange } from '../store/turn-changes.ts';
import { beyondReach, callsIn, plainlyWritten } from './calls.ts';
import { listNewCommits, readHead } from './commits.ts';
import { compare, type Guard, type Move, pathsOf } from './diff/difference.ts';
import { forgetStretch, type OpenStretch, readCutOffAt, readStretch, saveStretch, startPulse } from './open-stretch.ts';
import { isAtOrUnder, type Path, pathOf, shownPath } from './paths.ts';
import type { RecordBody } from './records.ts';
import { Disk } from './snapshots/disk.ts';
import type { SnapshotStore } from './snapshots/snapshot-store.ts';
import { startingFilesOf } from './starting-files.ts';
import { attempt } from './trouble.ts';

interface Needs {
  store: AgentStore;
  snapshots: SnapshotStore;
  journal: Pick<Journal, 'append' | 'note' | 'shown'>;
  cwd: () => string;
  gitSurroundings: () => Promise<GitSurroundings>;
  openHosts: () => string[];
  onRecorded: (entryId: number) => void;
}

/** The states of the folder around a turn, as hashes of their trees, and the files that differ. */
export interface TurnStates {
  before: string;
  after: string;
  files: { path: string; existedBefore: boolean }[];
}

/** Of a longer turn, only the latest calls are looked at. */
const MAX_EVENTS_READ = 5000;
/** Finding that a folder is too large takes seconds. */
const TOO_LARGE_FOR_MS = 10 * MINUTE_MS;

/** Takes the snapshots around each turn, and stores what differs. Each method must be called in the store's line. */
export class Stretches {
  open: OpenStretch | null = null;
  latest: (TurnStates & { entryId: number }) | null = null;
  readonly #needs: Needs;
  #refusal: { folder: string; problem: Problem; until: number } | null = null;
  #hasToldOfNoGit = false;
  #ignored: { folder: string; paths: Set<Path> } | null = null;
  #stopPulse: (() => void) | null = null;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async begin(entryId: number | null): Promise<void> {
    const { store, snapshots, cwd, gitSurroundings } = this.#needs;
    const folder = realPath(cwd());
    if (this.#refusal?.folder === folder && Date.now() < this.#refusal.until) {
      this.#showFailure(entryId, this.#refusal.problem);
      return;
    }
    const begun = await attempt(async () => {
      const camera = await snapshots.cameraFor(folder);
      const [head, before] = await Promise.all([readHead(folder, await gitSurroundings()), camera.takeOpening()]);
      this.open = { entryId, folder, head, before, openedAt: camera.openedAt };
      this.#ignored = { folder, paths: before.ignored };
      saveStretch(snapshots.git.path, this.open);
      const files = JSON.stringify(startingFilesOf(this.open));
      if (entryId !== null) store.writes.add(() => saveStartingFiles(store.database, entryId, before.tree, files));
      this.#stopPulse = startPulse(snapshots.git.path);
    });
    if (begun.ok) return;
    const { problem } = begun;
    if (problem.code === 'folder-too-large') this.#refusal = { folder, problem, until: Date.now() + TOO_LARGE_FOR_MS };
    this.#showFailure(entryId, problem);
  }

  /** As far as the latest snapshot before a turn knows. It alone may be called at any time. */
  isPrivate(file: string): boolean {
    const path = realPath(resolve(this.#needs.cwd(), file));
    const { folder = '', paths } = this.#ignored ?? {};
    return (
      isEnvFile(file) || isEnvFile(path) || paths?.has(pathOf(relative(folder, path).replaceAll(sep, '/'))) === true
    );
  }

  /** What background commands have written so far belongs to this turn. */
  async handTo(entryId: number): Promise<void> {
    if (this.open === null) return this.begin(entryId);
    const stretch = (this.open = { ...this.open, entryId });
    await attempt(() => Promise.resolve().then(() => saveStretch(this.#needs.snapshots.git.path, stretch)));
  }

  async end({ wasCutOff = false } = {}): Promise<void> {
    const stretch = this.open;
    if (stretch === null) return;
    const { entryId } = stretch;
    const ended = await attempt(async () => {
      const cutOffAt = wasCutOff ? readCutOffAt(this.#needs.snapshots.git.path) : null;
      if (entryId !== null) await this.#record(entryId, stretch, cutOffAt);
    });
    this.#stopPulse?.();
    this.open = null;
    forgetStretch(this.#needs.snapshots.git.path);
    if (!ended.ok) this.#showFailure(entryId, ended.problem);
  }

  /** A turn that a kill cut off gets its diff now. */
  async recover(): Promise<void> {
    const read = await attempt(() => Promise.resolve().then(() => readStretch(this.#needs.snapshots.git.path)));
    this.open = read.ok ? read.value : null;
    await this.end({ wasCutOff: true });
  }

  async #record(
    entryId: number,
    { folder, head, before, openedAt }: OpenStretch,
    cutOffAt: number | null,
  ): Promise<void> {
    const { store, snapshots, journal, gitSurroundings, onRecorded } = this.#needs;
    const { database, writes } = store;
    const camera = await snapshots.cameraFor(folder);
    camera.openedAt = openedAt;
    const committing = listNewCommits(folder, { head, at: before.at }, await gitSurroundings());
    const [found, after] = await Promise.all([committing, camera.take()]);
    const difference = await compare(snapshots.git, before, after);

    writes.flush();
    const { events } = listEvents(database, { entryId, limit: MAX_EVENTS_READ });
    const written = plainlyWritten(callsIn(events), folder);
    const late = cutOffAt === null ? [] : changedAfter(cutOffAt, folder, difference.files);
    const files = difference.files.map((file) => ({
      ...file,
      isPlainlyWritten: pathsOf(file).some((path) => isAtOrUnder(path, written)),
    }));
    const commits = found.map((commit) => ({ ...commit, subject: journal.shown(commit.subject) }));
    const body: RecordBody = {
      ...difference,
      guarded: [...difference.guarded, ...late],
      files,
      folder,
      head,
      commits,
      beyondReach: beyondReach(events, this.#needs.openHosts()),
    };
    const sum = (key: 'added' | 'removed'): number => files.reduce((total, file) => total + file[key], 0);
    const counts = { files: files.length, added: sum('added'), removed: sum('removed'), commits: commits.length };
    writes.add(() => {
      if (files.length + commits.length + difference.notCovered.length > 0) {
        insertTurnChange(database, {
          ...counts,
          entryId,
          beganAt: before.at,
          trees: [before.tree, after.tree],
          body: JSON.stringify(body),
        });
      }
      countChanges(database, entryId);
    });
    for (const text of remarksOn(body)) this.#remark(entryId, text);
    writes.flush();

    const changed = files.flatMap((file) =>
      pathsOf(file).map((path) => ({
        path: shownPath(path),
        existedBefore: file.old !== null && path === (file.oldPath ?? path),
      })),
    );
    this.latest = { entryId, before: before.tree, after: after.tree, files: changed };
    onRecorded(entryId);
  }

  #showFailure(entryId: number | null, problem: Problem): void {
    if (problem.code !== 'no-git') {
      this.#remark(entryId, `No snapshot, so this has no diff and cannot be undone. ${describeProblem(problem)}`);
    } else if (!this.#hasToldOfNoGit) {
      this.#hasToldOfNoGit = true;
      this.#needs.journal.note('warning', `Ticks have no diff and cannot be undone. ${describeProblem(problem)}`);
    }
  }

  #remark(entryId: number | null, text: string): void {
    const { store, journal } = this.#needs;
    store.writes.flush();
    const [entry] = selectEntries(store.database, 'WHERE id = ?', entryId);
    if (entry) journal.append(entry, { type: 'notice', text });
  }
}

/** A person may have worked in the folder for days before Tickwork came back. */
function changedAfter(cutOffAt: number, folder: string, files: Move[]): Guard[] {
  const disk = new Disk(folder);
  return files.flatMap(({ path, new: version }) => {
    const sight = version && disk.look(path);
    const isLate = sight !== null && sight !== 'unreadable' && sight.ctimeMs > cutOffAt;
    return isLate ? { path, reason: 'was changed after the tick was cut off' } : [];
  });
}

function remarksOn({ commits, notCovered }: RecordBody): string[] {
  const named = (item: NotCovered): string => `${item.path} (${whyNotCovered(item)})`;
  const subjects = commits.map(({ hash, subject }) => `${hash.slice(0, 7)} ${subject}`);
  return [
    ...(commits.length > 0 ? [`Made ${counted(commits.length, 'commit')}: ${listedBriefly(subjects)}`] : []),
    ...(notCovered.length > 0 ? [`Changed, and not covered by an undo: ${listedBriefly(notCovered.map(named))}`] : []),
  ];
}
