import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GitStore } from '../snapshots/git-store.ts';
import { readBlobs, writeBlob } from '../snapshots/objects.ts';

/** `merge-file` exits with the number of conflicts, up to this. */
const MOST_CONFLICTS = 127;

/** Of three blobs: `ours` with what `theirs` changed in `base`. Null where they conflict, or are no text. */
export type Merger = (ids: { ours: string; base: string; theirs: string }) => Promise<string | null>;

export function mergerIn(store: GitStore): Merger {
  return async ({ ours, base, theirs }) => {
    const contents = await readBlobs(store, [ours, base, theirs]);
    if (contents.some((content) => content.includes(0))) return null;
    const { output, code } = await store.withScratch((scratch) => {
      const files = contents.map((content, index) => {
        const file = join(scratch, String(index));
        writeFileSync(file, content);
        return file;
      });
      return store.run(['merge-file', '--stdout', '--quiet', ...files], { highestCode: MOST_CONFLICTS });
    });
    return code === 0 ? writeBlob(store, output) : null;
  };
}
