import { NOT_COVERED_REASONS, type UndoConflict, type UndoFile } from '../../../../shared/api/changes.ts';
import { byPath, type FolderMove, type Guard, type Move, pathsOf } from '../diff/difference.ts';
import { type Path, shownPath } from '../paths.ts';
import type { Camera } from '../snapshots/camera.ts';
import type { GitStore } from '../snapshots/git-store.ts';
import { readVersions } from '../snapshots/objects.ts';
import type { Snapshot } from '../snapshots/snapshot.ts';
import type { Plan } from './apply.ts';
import { mergerIn } from './merge.ts';
import { findObstacles } from './obstacles.ts';
import { reverse } from './reverse.ts';

export interface Proposal {
  plan: Plan;
  actions: Map<Path, UndoFile['action']>;
  /** With any of these, the plan must not be carried out. */
  conflicts: UndoConflict[];
}

/** What to take back, the latest first. */
interface Past {
  files: Move[];
  folders: FolderMove[];
  guarded?: Guard[];
}

/** Takes a snapshot that holds every file that would be written, so that all of it can be taken back in turn. */
export async function propose(store: GitStore, camera: Camera, past: Past, force: boolean): Promise<Proposal> {
  const paths = new Set(past.files.flatMap(pathsOf));
  const now = await camera.take(paths);
  const { moves, merged, conflicts } = await reverse(
    past.files,
    await readVersions(store, now, paths),
    mergerIn(store),
  );
  const moving = new Set(moves.map(({ path }) => path));
  for (const { path, reason } of past.guarded ?? []) if (moving.has(path)) conflicts.set(path, reason);

  const obstacles = findObstacles(camera.folder, moves);
  for (const path of paths) {
    const leftOut = now.leftOut.get(path);
    if (leftOut && !leftOut.isFolder)
      obstacles.set(path, `is now ${NOT_COVERED_REASONS[leftOut.reason]}, so no copy can be kept`);
  }
  const actionOf = (move: Move): UndoFile['action'] => {
    if (conflicts.has(move.path)) return 'overwrite';
    if (move.new === null) return 'delete';
    return merged.has(move.path) ? 'merge' : 'restore';
  };
  return {
    plan: { files: moves.toSorted(byPath), folders: reverseFolders(past.folders, now) },
    actions: new Map(moves.map((move) => [move.path, actionOf(move)])),
    conflicts: [...new Map([...(force ? [] : conflicts), ...obstacles])]
      .map(([path, reason]) => ({ path: shownPath(path), reason, canForce: !obstacles.has(path) }))
      .toSorted(byPath),
  };
}

function reverseFolders(moves: FolderMove[], now: Snapshot): FolderMove[] {
  return [...new Map(moves.map(({ path, old }) => [path, old]))]
    .map(([path, mode]) => ({ path, old: now.folders.get(path) ?? null, new: mode }))
    .filter((move) => (move.old === null) !== (move.new === null));
}
