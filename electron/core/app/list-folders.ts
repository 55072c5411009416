import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import type { FolderListing } from '../../../shared/api/folder-list.ts';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { resolveFolder } from '../fleet/check-definition.ts';

const MAX_LISTED = 2000;

export async function listFolders(written: string): Promise<Result<FolderListing>> {
  const resolved = resolveFolder(written);
  if (!resolved.ok) return resolved;
  const folder = resolved.value;
  try {
    const children = [];
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const child = { name: entry.name, path: path.join(folder, entry.name) };
      const target = entry.isSymbolicLink() ? await stat(child.path).catch(() => null) : entry;
      if (target?.isDirectory() && !entry.name.startsWith('.')) children.push(child);
    }
    children.sort((a, b) => a.name.localeCompare(b.name));
    const parent = path.dirname(folder);
    return ok({ folder, parent: parent === folder ? null : parent, children: children.slice(0, MAX_LISTED) });
  } catch (error) {
    return fail('bad-folder', `${folder} cannot be listed (${messageOf(error)}).`, 'Choose another folder.');
  }
}
