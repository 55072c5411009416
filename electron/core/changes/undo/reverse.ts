import type { Move } from '../diff/difference.ts';
import type { Path } from '../paths.ts';
import { isSame, type Version } from '../snapshots/snapshot.ts';
import type { Merger } from './merge.ts';

export interface Reversal {
  /** From the files as they are to what they will be, with no renames. A conflict is settled for the older version. */
  moves: Move[];
  merged: Set<Path>;
  /** With the words that follow the path. */
  conflicts: Map<Path, string>;
}

/** Works out how to take back these moves, the latest first, and keep what else has happened to their files. */
export async function reverse(moves: Move[], current: Map<Path, Version | null>, merge: Merger): Promise<Reversal> {
  const files = new Map(current);
  const merged = new Set<Path>();
  const conflicts = new Map<Path, string>();

  async function takeBack({ path, oldPath = path, old, new: made }: Move): Promise<Version | null> {
    const now = files.get(path) ?? null;
    if (isSame(now, made) || isSame(now, old)) return old;
    const version = now && made && old ? await mergeVersions({ now, made, old }, merge) : null;
    if (version) merged.add(oldPath);
    else conflicts.set(path, whyNot(now, made, old));
    return version ?? old;
  }

  for (const move of moves) {
    const { path, oldPath = path } = move;
    const occupant = oldPath === path ? null : (files.get(oldPath) ?? null);
    // Somebody has moved it back already.
    if (occupant && !files.get(path) && isSame(occupant, move.old)) continue;
    const version = await takeBack(move);
    if (occupant && !isSame(occupant, version)) conflicts.set(oldPath, 'was made again later');
    files.set(path, null).set(oldPath, version);
  }
  const all = [...files].map(([path, version]) => ({ path, old: current.get(path) ?? null, new: version }));
  return { moves: all.filter((move) => !isSame(move.old, move.new)), merged, conflicts };
}

async function mergeVersions(
  { now, made, old }: Record<'now' | 'made' | 'old', Version>,
  merge: Merger,
): Promise<Version | null> {
  if (now.isLink || made.isLink || old.isLink) return null;
  const mode = now.mode === made.mode ? old.mode : now.mode;
  if (now.id === made.id || now.id === old.id) return { ...old, mode };
  const id = made.id === old.id ? now.id : await merge({ ours: now.id, base: made.id, theirs: old.id });
  return id === null ? null : { id, mode, isLink: false };
}

function whyNot(now: Version | null, made: Version | null, old: Version | null): string {
  if (now === null) return 'was deleted later';
  if (made === null) return 'was made again later';
  return old === null ? 'was changed later, and would be deleted' : 'was changed later in the same place';
}
