import { globSync, lstatSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readTextFile } from '../../files/read-text-file.ts';
import { absolutePath, isInside, realPath } from '../../files/real-path.ts';

export interface Repository {
  /** The top of the checkout. */
  top: string;
  /** This checkout's index and HEAD. */
  gitFolder: string;
  /** The objects, branches and settings that all worktrees share. */
  commonFolder: string;
}

/** The repository that a real folder is in. Git is not asked: it would follow a `.git` that an agent has forged. */
export function repositoryOf(folder: string): Repository | null {
  const dotGit = join(folder, '.git');
  const stats = lstatSync(dotGit, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return { top: folder, gitFolder: dotGit, commonFolder: dotGit };
  if (stats !== undefined) return stats.isFile() ? linkedRepository(folder) : null;
  return dirname(folder) === folder ? null : repositoryOf(dirname(folder));
}

/** What makes git run a program, and what belongs to another checkout. */
export function steeringFilesOf({ top, gitFolder, commonFolder }: Repository): string[] {
  const config = join(commonFolder, 'config');
  const named = [...textOf(config).matchAll(/^\s*(hooksPath|path)\s*=\s*"?([^"\n]+)/gim)].map(([, key, path = '']) =>
    absolutePath(path, key?.toLowerCase() === 'path' ? commonFolder : top),
  );
  const links = gitFolder === join(top, '.git') ? [] : [join(top, '.git')];
  const present = [
    ...['info/exclude', 'config.worktree'].map((name) => join(commonFolder, name)),
    ...within(commonFolder, 'modules/{*,*/*,*/*/*}/{config,hooks}'),
    ...['commondir', 'gitdir'].map((name) => join(gitFolder, name)),
    ...within(commonFolder, 'worktrees/*').filter((other) => other !== gitFolder),
    // A worktree has no business with what the user has checked out or staged.
    ...(gitFolder === commonFolder ? [] : within(commonFolder, '{HEAD,index}')),
    join(top, '.husky'),
  ].filter((path) => lstatSync(path, { throwIfNoEntry: false }));
  return [config, join(commonFolder, 'hooks'), join(gitFolder, 'config.worktree'), ...links, ...present, ...named];
}

/** A worktree or a submodule. The other end must point back, or any folder could be claimed. */
function linkedRepository(top: string): Repository | null {
  const target = /^gitdir: (.+)/.exec(textOf(join(top, '.git')))?.[1];
  if (target === undefined) return null;
  const gitFolder = realPath(resolve(top, target));
  const leadsTo = (path: string | undefined, end: string): boolean =>
    path !== undefined && realPath(resolve(gitFolder, path.trim())) === end;
  if (basename(dirname(gitFolder)) === 'worktrees' && leadsTo(textOf(join(gitFolder, 'gitdir')), join(top, '.git'))) {
    const commonFolder = dirname(dirname(gitFolder));
    return isInside(top, commonFolder) ? null : { top, gitFolder, commonFolder };
  }
  const checkout = /^\s*worktree\s*=(.+)/m.exec(textOf(join(gitFolder, 'config')))?.[1];
  return leadsTo(checkout, top) ? { top, gitFolder, commonFolder: gitFolder } : null;
}

function within(folder: string, pattern: string): string[] {
  return globSync(pattern, { cwd: folder }).map((name) => join(folder, name));
}

function textOf(path: string): string {
  const text = readTextFile(path);
  return (text.ok ? text.value : null) ?? '';
}
