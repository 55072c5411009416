import { isAtOrUnder, nameOf, type Path } from '../paths.ts';
import type { Snapshot, Version } from '../snapshots/snapshot.ts';

const ARCHIVE = /\.(tar|t[gbx]z2?|[glx]z|bz2|lz4|lzma|zst|br|zip|7z|rar|bundle|gpg|age)$/i;

/** New files that may have been made from something uncovered that the turn then deleted, as `gzip` does. */
export function findRemains(moves: { path: Path; old: Version | null }[], lost: Snapshot['leftOut']): Path[] {
  if (lost.size === 0) return [];
  const stems = new Set([...lost].filter(([, { reason }]) => reason === 'too-large').map(([path]) => stemOf(path)));
  return moves
    .filter(({ path, old }) => old === null && (ARCHIVE.test(path) || stems.has(stemOf(path))))
    .map(({ path }) => path);
}

/** What the first snapshot left out, and is gone. `moves` are all that the two trees differ in. */
export function findLost(moves: { path: Path }[], before: Snapshot, after: Snapshot): Snapshot['leftOut'] {
  const covered = new Set(moves.map(({ path }) => path));
  const isThere = (path: Path): boolean =>
    covered.has(path) || after.folders.has(path) || isAtOrUnder(path, after.leftOut);
  return new Map([...before.leftOut].filter(([path]) => !isThere(path)));
}

function stemOf(path: Path): string {
  return nameOf(path).replace(/(?<=.)\..*/s, '');
}
