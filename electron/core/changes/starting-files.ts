import type { OpenStretch } from './open-stretch.ts';
import { isAtOrUnder, shownPath } from './paths.ts';

/** What a copy of the folder needs besides the snapshot's tree. Stored as JSON, so a new key needs a default. */
export interface StartingFiles {
  folder: string;
  /** The commit that was checked out. */
  head: string | null;
  /** The outermost, since a tree holds no empty ones. */
  folders: string[];
  ignoredFolders: string[];
  largeFiles: string[];
}

/** Of each kind, since this is stored for every tick. */
const MAX_PATHS = 100;

export function startingFilesOf({
  folder,
  head,
  before: { folders, leftOut },
}: Pick<OpenStretch, 'folder' | 'head' | 'before'>): StartingFiles {
  const outermost = (paths: string[]): string[] =>
    paths
      .map((path) => ({ path, depth: path.split('/').length }))
      .sort((a, b) => a.depth - b.depth)
      .slice(0, MAX_PATHS)
      .map(({ path }) => shownPath(path));
  const left = (reason: string, isFolder: boolean): string[] =>
    [...leftOut].flatMap(([path, out]) =>
      out.reason === reason && out.isFolder === isFolder && !path.endsWith('__pycache__') ? path : [],
    );
  return {
    folder,
    head,
    folders: outermost([...folders.keys()].filter((path) => path !== '' && !isAtOrUnder(path, leftOut))),
    ignoredFolders: outermost(left('ignored', true)),
    largeFiles: outermost(left('too-large', false)),
  };
}
