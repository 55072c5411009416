import { NOT_COVERED_REASONS, type NotCovered } from '../../../../shared/api/changes.ts';
import { isEnvFile } from '../../files/private-file.ts';
import { isAtOrUnder, parentOf, type Path, shownPath } from '../paths.ts';
import type { GitStore } from '../snapshots/git-store.ts';
import { readVersions } from '../snapshots/objects.ts';
import { isSame, type Snapshot, type Version, versionIn } from '../snapshots/snapshot.ts';
import { findLost, findRemains } from './only-copies.ts';

/** From one state of a file to another. Null is no file. */
export interface Move {
  path: Path;
  /** Where the old version was, if elsewhere. */
  oldPath?: Path;
  old: Version | null;
  new: Version | null;
}

export interface CountedMove extends Move {
  added: number;
  removed: number;
  isBinary: boolean;
}

export interface FileChange extends CountedMove {
  isPrivate: boolean;
}

/** The permissions of a folder. Null is no folder. */
export interface FolderMove {
  path: Path;
  old: number | null;
  new: number | null;
}

export interface Difference {
  files: FileChange[];
  folders: FolderMove[];
  notCovered: NotCovered[];
  /** New files that an undo leaves, since they may be the only copy of something older. */
  onlyCopies: Path[];
  guarded: Guard[];
}

/** A file that holds what may not be the turn's work, so that only a forced undo overwrites it. */
export interface Guard {
  path: Path;
  /** Follows the path. */
  reason: string;
}

type VersionReader = (path: Path, gitMode: string, id: string) => Version | null;

/** Looking for renames among more files than this takes seconds. Those that were only moved are always found. */
export const FIND_RENAMES = ['--find-renames', '-l1000'];
const NO_FILE = '000000';

export async function compare(store: GitStore, before: Snapshot, after: Snapshot): Promise<Difference> {
  const moves = await compareTrees(store, [before.tree, after.tree], {
    old: (...entry) => versionIn(before, ...entry),
    new: (...entry) => versionIn(after, ...entry),
  });
  const covered = moves.flatMap((move) => coveredPart(move, before, after));
  const isPrivate = (path: Path): boolean => before.ignored.has(path) || after.ignored.has(path) || isEnvFile(path);
  const files = [...covered, ...(await findModeChanges(store, before, after, moves))]
    .map((move) => ({ ...move, isPrivate: pathsOf(move).some(isPrivate) }))
    .toSorted(byPath);
  const lost = findLost(moves, before, after);
  const arrivals = files.filter((file) => after.movedIn.has(file.path) && file.old?.id !== file.new?.id);
  const onlyCopies = new Map<Path, NotCovered['reason']>([
    ...findRemains(files, lost).map((path) => [path, 'remains'] as const),
    ...arrivals.filter(({ old }) => old === null).map(({ path }) => [path, 'moved-in'] as const),
  ]);
  return {
    files,
    folders: findFolderMoves(before, after),
    notCovered: [
      ...findNotCovered(before, after, lost),
      ...[...onlyCopies].map(([path, reason]) => ({ path: shownPath(path), reason })),
    ],
    onlyCopies: [...onlyCopies.keys()],
    guarded: arrivals
      .filter(({ old }) => old !== null)
      .map(({ path }) => ({ path, reason: `was ${NOT_COVERED_REASONS['moved-in']}` })),
  };
}

export async function compareTrees(
  store: GitStore,
  [oldTree, newTree]: [string, string],
  read: { old: VersionReader; new: VersionReader },
): Promise<CountedMove[]> {
  if (oldTree === newTree) return [];
  const fields = await store.fields(['diff-tree', '-r', '-z', '--raw', '--numstat', ...FIND_RENAMES, oldTree, newTree]);
  let at = 0;
  const next = (): string => fields[at++] ?? '';
  const moves: Move[] = [];
  while (fields[at]?.startsWith(':')) {
    const [oldMode = '', newMode = '', oldId = '', newId = '', status = ''] = next().slice(1).split(' ');
    const oldPath = next();
    const path = status.startsWith('R') ? next() : oldPath;
    moves.push({
      path,
      ...(path !== oldPath && { oldPath }),
      old: oldMode === NO_FILE ? null : read.old(oldPath, oldMode, oldId),
      new: newMode === NO_FILE ? null : read.new(path, newMode, newId),
    });
  }
  // The counts follow in the same order.
  return moves.map((move) => {
    const [added, removed] = next().split('\t');
    if (move.oldPath !== undefined) at += 2;
    return { ...move, added: Number(added) || 0, removed: Number(removed) || 0, isBinary: added === '-' };
  });
}

export function pathsOf({ path, oldPath }: Move): Path[] {
  return oldPath === undefined ? [path] : [oldPath, path];
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return Number(a.path > b.path) - Number(a.path < b.path);
}

/** A file that came into cover was not added, and one that went out of it was not deleted. */
function coveredPart(move: CountedMove, before: Snapshot, after: Snapshot): CountedMove[] {
  const { oldPath, ...unmoved } = move;
  const wasLeftOut = isAtOrUnder(move.path, before.leftOut);
  if (oldPath !== undefined) return wasLeftOut ? [{ ...unmoved, path: oldPath, new: null }] : [move];
  if (move.old === null) return wasLeftOut ? [] : [move];
  const now = after.leftOut.get(move.path);
  const isStillThere = now === undefined ? isAtOrUnder(move.path, unreadableIn(after)) : !now.isFolder;
  return move.new === null && isStillThere ? [] : [move];
}

function unreadableIn({ leftOut }: Snapshot): { has: (path: Path) => boolean } {
  return { has: (path) => leftOut.get(path)?.reason === 'unreadable' };
}

/** Of all permissions, a tree knows only whether the owner may run a file. */
async function findModeChanges(
  store: GitStore,
  before: Snapshot,
  after: Snapshot,
  moves: Move[],
): Promise<CountedMove[]> {
  const moved = new Set(moves.flatMap(pathsOf));
  const paths = [...before.unusualModes.keys(), ...after.unusualModes.keys()].filter(
    (path) => !moved.has(path) && before.unusualModes.get(path) !== after.unusualModes.get(path),
  );
  const olds = await readVersions(store, before, new Set(paths));
  const news = await readVersions(store, after, new Set(paths));
  return [...olds]
    .map(([path, old]) => ({ path, old, new: news.get(path) ?? null, added: 0, removed: 0, isBinary: false }))
    .filter((move) => !isSame(move.old, move.new));
}

function findNotCovered(before: Snapshot, after: Snapshot, lost: Snapshot['leftOut']): NotCovered[] {
  return [...new Map([...before.leftOut, ...after.leftOut])]
    .filter(([path, { isFolder }]) => {
      const isSameFolder = isFolder && before.folders.has(path) && after.folders.has(path);
      if (isAtOrUnder(parentOf(path), before.leftOut)) return false;
      return !isSameFolder && before.leftOut.get(path)?.stamp !== after.leftOut.get(path)?.stamp;
    })
    .map(([path, { reason, isFolder }]) => ({
      path: shownPath(path) + (isFolder ? '/' : ''),
      reason,
      ...(lost.has(path) && { isGone: true }),
    }))
    .toSorted(byPath);
}

function findFolderMoves(before: Snapshot, after: Snapshot): FolderMove[] {
  return [...new Set([...before.folders.keys(), ...after.folders.keys()])]
    .filter((path) => before.folders.has(path) !== after.folders.has(path))
    .filter((path) => !isAtOrUnder(path, before.leftOut) && !isAtOrUnder(path, after.leftOut))
    .map((path) => ({ path, old: before.folders.get(path) ?? null, new: after.folders.get(path) ?? null }));
}
