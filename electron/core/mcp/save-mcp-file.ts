import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { problemOf } from '../../../shared/mcp/diagnostic.ts';
import { MCP_FILE, parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { readMcpText } from '../files/mcp-file.ts';
import { realPath } from '../files/real-path.ts';

/** Writes `text` where the disk still holds `base`. Synchronous, so that two saves cannot both pass that check. */
export function saveMcpFile(folder: string, { text, base }: { text: string; base: string | null }): Result<null> {
  const { fatal } = parseMcpFile(text);
  if (fatal) return { ok: false, problem: problemOf(fatal, MCP_FILE) };

  const onDisk = readMcpText(folder);
  if (!onDisk.ok) return onDisk;
  if (onDisk.value !== base) {
    const cause = `${MCP_FILE} has changed on disk since you began to edit it. Nothing was saved.`;
    return fail('mcp-conflict', cause, 'Compare the two, then keep your version or take the one on disk.');
  }
  if (text === base) return ok(null);

  // The library follows a link only where its target exists. It keeps the mode and the owner by itself.
  const path = realPath(join(folder, MCP_FILE));
  try {
    writeFileAtomic.sync(path, text);
    return ok(null);
  } catch (error) {
    const remedy = 'Check that you may write in that folder, and that the disk is not full.';
    return fail('mcp-unwritable', `${path} cannot be written: ${messageOf(error)}.`, remedy);
  }
}
