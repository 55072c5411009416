import type { Path } from '../paths.ts';
import type { RecordedFile, TurnRecord } from '../records.ts';
import type { GitStore } from '../snapshots/git-store.ts';
import { writeTree } from '../snapshots/objects.ts';
import type { Version } from '../snapshots/snapshot.ts';
import { type Merger, mergerIn } from '../undo/merge.ts';
import { reverse } from '../undo/reverse.ts';
import { byPath, compareTrees, type Move, pathsOf } from './difference.ts';

/** Each takes three runs of git. Past this, what others changed between two turns shows with the agent's changes. */
const MAX_MERGES = 100;

/** What these changes, oldest first, come to: the reverse of undoing them all, so that nobody else's edits show. */
export async function sumOf(store: GitStore, changes: TurnRecord['files']): Promise<RecordedFile[]> {
  const latest = new Map<Path, Version | null>();
  for (const change of changes) latest.set(change.oldPath ?? change.path, null).set(change.path, change.new);
  const merger = mergerIn(store);
  let merges = 0;
  const merge: Merger = (ids) => (++merges > MAX_MERGES ? Promise.resolve(null) : merger(ids));
  const undoing = await reverse(changes.toReversed(), latest, merge);
  const moves = new Map(undoing.moves.map(({ path, old, new: earlier }) => [path, { path, old: earlier, new: old }]));

  const read = { old: (path: Path) => moves.get(path)?.old ?? null, new: (path: Path) => moves.get(path)?.new ?? null };
  const counted = await compareTrees(store, await treesOf(store, [...moves.values()]), read);
  for (const path of counted.flatMap(pathsOf)) moves.delete(path);
  const modeChanges = [...moves.values()].map((move) => ({ ...move, added: 0, removed: 0, isBinary: false }));

  const hidden = new Set<Path>();
  // A private file stays so under each name that it is given.
  for (const change of changes) {
    if (change.isPrivate || pathsOf(change).some((path) => hidden.has(path)))
      for (const path of pathsOf(change)) hidden.add(path);
  }
  const doubted = new Set(changes.filter(({ isPlainlyWritten }) => !isPlainlyWritten).flatMap(pathsOf));
  return [...counted, ...modeChanges].toSorted(byPath).map((move) => ({
    ...move,
    isPrivate: pathsOf(move).some((path) => hidden.has(path)),
    isPlainlyWritten: !pathsOf(move).some((path) => doubted.has(path)),
  }));
}

/** Two trees that hold just these files, before and after. */
export function treesOf(store: GitStore, moves: Move[]): Promise<[string, string]> {
  return Promise.all([
    writeTree(
      store,
      moves.map((move) => [move.oldPath ?? move.path, move.old]),
    ),
    writeTree(
      store,
      moves.map((move) => [move.path, move.new]),
    ),
  ]);
}
