import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { childOf, type Path, pathOf } from '../paths.ts';
import type { GitStore } from './git-store.ts';

/** The repository that a folder is in. Only its plain files are read, so that none of its settings can take effect. */
export interface UsersRepository {
  top: string;
  gitFolder: string;
}

const MAX_READ_BYTES = 1024 * 1024;

export function findRepository(folder: string): UsersRepository | null {
  const dotGit = join(folder, '.git');
  if (!existsSync(dotGit)) return dirname(folder) === folder ? null : findRepository(dirname(folder));
  const pointer = /^gitdir: (.+)/.exec(readSmallFile(dotGit))?.[1];
  return { top: folder, gitFolder: pointer === undefined ? dotGit : resolve(folder, pointer.trim()) };
}

/** The commit that is checked out, where a plain file names it. Null where only git can tell, as for a packed branch. */
export function plainHead({ gitFolder }: UsersRepository): string | null {
  const head = readSmallFile(join(gitFolder, 'HEAD'));
  const branch = /^ref: (refs\/heads\/(?!.*\.\.).+)\n$/.exec(head)?.[1];
  const text = branch === undefined ? head : readSmallFile(join(commonFolderOf(gitFolder), branch));
  return /^([\da-f]{40}|[\da-f]{64})\n$/.exec(text)?.[1] ?? null;
}

/** The ignore rules that come from above the folder, as they would be written in it. */
export function outerIgnoreRules({ top, gitFolder }: UsersRepository, folder: string): string[] {
  const common = commonFolderOf(gitFolder);
  const parts = partsBetween(top, folder);
  const files = parts.map((_, depth) => ({ path: join(top, ...parts.slice(0, depth), '.gitignore'), depth }));
  return [{ path: join(common, 'info', 'exclude'), depth: 0 }, ...files].flatMap(({ path, depth }) =>
    readSmallFile(path)
      .split(/\r?\n/)
      .flatMap((rule) => seenFrom(parts.slice(depth), rule)),
  );
}

/** Git does not ignore a file that it tracks, whatever the rules say. */
export async function listTracked(store: GitStore, repository: UsersRepository, folder: string): Promise<Set<Path>> {
  const indexFile = join(repository.gitFolder, 'index');
  // An index that only its own repository can read, such as a split one, names none.
  const tracked = await store.fields(['ls-files', '-z'], { indexFile }).catch(() => []);
  const prefix = childOf(pathOf(partsBetween(repository.top, folder).join('/')), '');
  const inside = tracked.filter((path) => path.startsWith(prefix) && !/(^|\/)\.{0,2}(\/|$)/.test(path));
  return new Set(inside.map((path) => path.slice(prefix.length)));
}

/** Changes when a file is added to the index or taken from it, and not when it is merely refreshed. */
export function indexBytes({ gitFolder }: UsersRepository): number {
  return statSync(join(gitFolder, 'index'), { throwIfNoEntry: false })?.size ?? 0;
}

function commonFolderOf(gitFolder: string): string {
  return resolve(gitFolder, readSmallFile(join(gitFolder, 'commondir')).trim());
}

function seenFrom(parts: string[], rule: string): string[] {
  const [part, ...deeper] = parts;
  if (part === undefined) return [rule];
  const [, not = '', pattern = ''] = /^(!?)(.*)$/s.exec(rule) ?? [];
  // A repository of dotfiles ignores all else in the home folder, which says nothing about a project there.
  if (pattern === '*') return [];
  if (pattern.startsWith('**/') || !pattern.slice(0, -1).includes('/')) return [rule];
  const [first, ...rest] = pattern.replace(/^\//, '').split('/');
  const isBelow = (first === part || first === '*') && rest.join('') !== '';
  return isBelow ? seenFrom(deeper, `${not}/${rest.join('/')}`) : [];
}

function partsBetween(top: string, folder: string): string[] {
  return relative(top, folder).split(sep).filter(Boolean);
}

function readSmallFile(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_READ_BYTES ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
