import type { Commit } from '../../../shared/api/changes.ts';
import { SECOND_MS } from '../../../shared/duration.ts';
import { git, type GitSurroundings } from '../git/git.ts';
import { findRepository, plainHead } from './snapshots/users-repository.ts';

const MAX_COMMITS = 200;

/** Null outside a repository, and before its first commit. */
export async function readHead(folder: string, around: GitSurroundings): Promise<string | null> {
  const repository = findRepository(folder);
  if (repository === null) return null;
  // This runs around every turn, and to start git takes longer than all else in a wake.
  const plain = plainHead(repository);
  if (plain !== null) return plain;
  const head = await git(folder, ['rev-parse', '--verify', '--quiet', 'HEAD'], around);
  return head.ok ? head.value.trim() : null;
}

/** Those made since then, oldest first. Older ones were only pulled or checked out. */
export async function listNewCommits(
  folder: string,
  since: { head: string | null; at: number },
  around: GitSurroundings,
): Promise<Commit[]> {
  if ((await readHead(folder, around)) === since.head) return [];
  const limits = [`--max-count=${String(MAX_COMMITS)}`, `--max-age=${String(Math.floor(since.at / SECOND_MS))}`];
  const range = ['HEAD', ...(since.head === null ? [] : [`^${since.head}`])];
  const listed = await git(folder, ['rev-list', '--reverse', '--format=%H %ct %s', ...limits, ...range, '--'], around);
  const lines = listed.ok ? [...listed.value.matchAll(/^([\da-f]{40,}) (\d+) (.*)$/gm)] : [];
  return lines.map(([, hash = '', seconds, subject = '']) => ({ hash, subject, at: Number(seconds) * SECOND_MS }));
}
