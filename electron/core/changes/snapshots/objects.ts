import { join } from 'node:path';
import type { Path } from '../paths.ts';
import { Trouble } from '../trouble.ts';
import { asFields, type GitStore } from './git-store.ts';
import { gitModeOf, type Snapshot, type Version, versionIn } from './snapshot.ts';

/** In the order of `ids`. */
export async function readBlobs(store: GitStore, ids: string[]): Promise<Buffer[]> {
  if (ids.length === 0) return [];
  const { output } = await store.run(['cat-file', '--batch'], { input: `${ids.join('\n')}\n` });
  let at = 0;
  return ids.map(() => {
    const start = output.indexOf('\n', at) + 1;
    const bytes = Number(output.toString('latin1', at, start).split(' ')[2]);
    if (Number.isNaN(bytes)) {
      throw new Trouble('snapshot', `A file is missing from the snapshots in ${store.path}.`, 'Choose a later tick.');
    }
    at = start + bytes + 1;
    return output.subarray(start, start + bytes);
  });
}

export function writeBlob(store: GitStore, content: Buffer): Promise<string> {
  return store.line(['hash-object', '-w', '--stdin'], { input: content });
}

/** Those of these paths that are files or links in the snapshot. */
export async function readVersions(store: GitStore, snapshot: Snapshot, paths: Set<Path>): Promise<Map<Path, Version>> {
  const versions = new Map<Path, Version>();
  if (paths.size === 0) return versions;
  for (const entry of await store.fields(['ls-tree', '-r', '-z', snapshot.tree])) {
    const tab = entry.indexOf('\t');
    const path = entry.slice(tab + 1);
    if (!paths.has(path)) continue;
    const [gitMode = '', , id = ''] = entry.slice(0, tab).split(' ');
    versions.set(path, versionIn(snapshot, path, gitMode, id));
  }
  return versions;
}

/** A tree of just these files. */
export function writeTree(store: GitStore, files: [Path, Version | null][]): Promise<string> {
  const entries = files.flatMap(([path, version]) => (version ? `${gitModeOf(version)} ${version.id}\t${path}` : []));
  return store.withScratch(async (scratch) => {
    const indexFile = join(scratch, 'index');
    await store.run(['update-index', '-z', '--index-info'], { indexFile, input: asFields(entries) });
    return store.line(['write-tree'], { indexFile });
  });
}
