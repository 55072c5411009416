import { applyPatch, structuredPatch } from 'diff';
import { parseMcpFile } from '../../../shared/mcp/parse-file.ts';

/** Both sets of changes to `base`, or null where they touch neighbouring lines or break the JSON together. */
export function mergeTexts(base: string, mine: string, theirs: string): string | null {
  const carry = (from: string, onto: string): string | false =>
    applyPatch(onto, structuredPatch('', '', base, from, '', '', { context: 1 }));
  // Entries look alike, so a patch can land in the wrong one. Both orders must agree.
  const merged = carry(theirs, mine);
  return merged !== false && merged === carry(mine, theirs) && parseMcpFile(merged).fatal === null ? merged : null;
}
