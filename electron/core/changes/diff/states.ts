import { digestOf } from '../../files/digest.ts';
import { type Path, shownPath } from '../paths.ts';
import type { GitStore } from '../snapshots/git-store.ts';

export interface DifferingPath {
  path: string;
  existedBefore: boolean;
  isIgnored: boolean;
}

export async function listPathsBetween(
  store: GitStore,
  trees: [string, string],
  ignored: Set<Path>,
): Promise<DifferingPath[]> {
  // A letter for what became of a file, and then its path.
  const fields = await store.fields(['diff-tree', '-r', '-z', '--name-status', ...trees]);
  return fields.flatMap((path, index) =>
    index % 2 === 1
      ? { path: shownPath(path), existedBefore: fields[index - 1] !== 'A', isIgnored: ignored.has(path) }
      : [],
  );
}

/** Equal for two trees that differ in no other files than these. */
export async function digestWithout(store: GitStore, tree: string, paths: Set<string>): Promise<string> {
  const files = await store.fields(['ls-tree', '-r', '-z', tree]);
  return digestOf(files.filter((file) => !paths.has(shownPath(file.slice(file.indexOf('\t') + 1)))));
}
