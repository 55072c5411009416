import { open, rename, rm } from 'node:fs/promises';
import type { TimelineExport } from '../../shared/api/browse.ts';
import type { ApiClient } from '../../shared/api/contract.ts';
import { fail, ok, type Result } from '../../shared/problem.ts';
import { readExport } from '../../shared/timeline/export-text.ts';
import { askWhereToSave, unwritable } from './save-dialog.ts';

const FILE_KINDS = {
  markdown: { name: 'Markdown', extension: 'md' },
  jsonl: { name: 'JSON Lines', extension: 'jsonl' },
};

/** Asks for a file and answers its path, or null when the person cancels. */
export async function exportTimeline(
  api: ApiClient,
  { fileName, ...request }: TimelineExport & { fileName: string },
): Promise<Result<string | null>> {
  const first = await api.call('timeline.export', { ...request, cursor: null });
  if (!first.ok) return first;
  if (first.value.text === '')
    return fail('nothing-to-export', 'Nothing happened in that time.', 'Choose other dates.');

  const { name, extension } = FILE_KINDS[request.format];
  const filePath = await askWhereToSave('Export the timeline', `${fileName}.${extension}`, {
    name,
    extensions: [extension],
  });
  if (filePath === null) return ok(null);

  // A history may not fit in memory, and one that fails halfway must not replace a good file.
  const partPath = `${filePath}.${process.pid}.part`;
  try {
    const file = await open(partPath, 'w');
    const read = await readExport(api.call, request, (text) => file.appendFile(text)).finally(() => file.close());
    if (!read.ok) return read;
    await rename(partPath, filePath);
    return ok(filePath);
  } catch (error) {
    return unwritable(filePath, error);
  } finally {
    await rm(partPath, { force: true }).catch(console.error);
  }
}
