import type { NotCovered } from '../../../../shared/api/changes.ts';
import type { Path } from '../paths.ts';

/** The folder at one moment. A git tree holds its files, and the rest is what a tree cannot say. */
export interface Snapshot {
  tree: string;
  at: number;
  /** The permissions of most files that are no programs. */
  usualMode: number;
  unusualModes: Map<Path, number>;
  /** With their permissions. Empty ones too. */
  folders: Map<Path, number>;
  /** Kept, although git ignores them. */
  ignored: Set<Path>;
  /** What exists and is not in the tree. To take it for absent would have an undo delete it. */
  leftOut: Map<Path, LeftOut>;
  /** Files that are older than the turn, and came from somewhere that no snapshot covers. */
  movedIn: Set<Path>;
}

export interface LeftOut {
  reason: NotCovered['reason'];
  isFolder: boolean;
  /** Differs once it has changed, as far as that is cheap to know. */
  stamp: string;
}

/** One state of one file. */
export interface Version {
  /** Of its bytes, or of a link's target, in the store. */
  id: string;
  mode: number;
  isLink: boolean;
}

const LINK = '120000';
const PROGRAM = '100755';
const PLAIN = '100644';
const LINK_MODE = 0o777;
const OWNER_RUNS = 0o100;

export function versionIn(snapshot: Snapshot, path: Path, gitMode: string, id: string): Version {
  if (gitMode === LINK) return { id, mode: LINK_MODE, isLink: true };
  const mode = snapshot.unusualModes.get(path) ?? expectedMode(snapshot.usualMode, gitMode === PROGRAM);
  return { id, mode, isLink: false };
}

export function gitModeOf({ mode, isLink }: Version): string {
  if (isLink) return LINK;
  return isProgram(mode) ? PROGRAM : PLAIN;
}

export function isProgram(mode: number): boolean {
  return (mode & OWNER_RUNS) !== 0;
}

/** Whoever may read a program may usually run it. */
export function expectedMode(usualMode: number, isRunnable: boolean): number {
  return isRunnable ? usualMode | ((usualMode & 0o444) >> 2) : usualMode;
}

export function isSame(a: Version | null, b: Version | null): boolean {
  return a?.id === b?.id && a?.mode === b?.mode && a?.isLink === b?.isLink;
}
