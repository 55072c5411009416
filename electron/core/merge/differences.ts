import type { MergedFile } from '../../../shared/api/merge.ts';
import type { Checkout } from './checkout.ts';
import { Refusal } from './refusal.ts';

export const SUBMODULE_MODE = '160000';

/** A file that differs between two commits. `mode` and `object` are those of the second. */
export interface Difference extends MergedFile {
  oldMode: string;
  mode: string;
  object: string;
}

/** A file that differs from a checkout's `HEAD`. */
export interface Edit {
  path: string;
  isStaged: boolean;
  isUnstaged: boolean;
  isMissing: boolean;
  isUnmerged: boolean;
  isUntracked: boolean;
}

export interface Combination {
  /** With conflicts, it holds their markers. */
  tree: string;
  conflicts: string[];
}

const STATUSES: Record<string, MergedFile['status']> = { A: 'added', D: 'deleted' };
const CONFLICT_EXIT_CODE = 1;

export async function listDifferences(checkout: Checkout, from: string, to: string): Promise<Difference[]> {
  const raw = await checkout.run(['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to]);
  return [...raw.matchAll(/:(\d+) (\d+) \w+ (\w+) (\w)\0([^\0]+)\0/g)].map(
    ([, oldMode = '', mode = '', object = '', letter = '', path = '']) => ({
      path: readable(path),
      status: STATUSES[letter] ?? 'changed',
      oldMode,
      mode,
      object,
    }),
  );
}

export async function listEdits(checkout: Checkout, untracked: 'all' | 'no'): Promise<Edit[]> {
  // A look inside a submodule would run the filters of its settings.
  const options = ['--porcelain', '-z', '--no-renames', '--ignore-submodules=dirty', `--untracked-files=${untracked}`];
  return (await checkout.list(['status', ...options])).map((line) => ({
    path: readable(line.slice('XY '.length)),
    isStaged: /^[^ ?]/.test(line),
    isUnstaged: /^.[^ ]/.test(line),
    isMissing: line.startsWith(' D'),
    isUnmerged: /^(U.|.U|AA|DD)/.test(line),
    isUntracked: line.startsWith('??'),
  }));
}

/** Merges two commits among git's objects, and touches no file, index or branch. */
export async function combine(checkout: Checkout, ours: string, theirs: string): Promise<Combination> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
  const remedy = 'Merging needs git 2.38 or later, and two branches with a commit in common.';
  const clean = await checkout.ask(args);
  if (clean !== null) return { tree: clean.replaceAll('\0', ''), conflicts: [] };
  const [tree, ...conflicts] = await checkout.list(args, { alsoAccept: CONFLICT_EXIT_CODE, remedy });
  if (tree === undefined) throw new Refusal('merge', 'Git could not combine the two branches.', remedy);
  // A few conflicts, such as a folder that was split in two, belong to no file.
  return { tree, conflicts: conflicts.length > 0 ? conflicts : ['.'] };
}

/** Such a name would not lead back to its file, which would then be overlooked. */
function readable(path: string): string {
  if (!path.includes('\uFFFD')) return path;
  throw new Refusal('merge', `The name of ${path} is not in UTF-8.`, 'Rename that file, or merge with git yourself.');
}
