const FENCE = /^\s*(`{3,}|~{3,})(.*)/;
/** An indented line or a list's item may belong to what stands before the blank line. */
const MAY_CONTINUE = /^(\s|[-+*](\s|$)|\d+([.)]|$))/;

/** Cuts Markdown at the blank lines that end a block, so that only the last piece of a growing text is parsed again. */
export function markdownBlocks(text: string): string[] {
  const blocks: string[][] = [[]];
  let fence: string | null = null;
  let isAfterBlank = false;
  for (const line of text.split('\n')) {
    if (fence === null && isAfterBlank && line !== '' && !MAY_CONTINUE.test(line)) blocks.push([]);
    blocks.at(-1)?.push(line);
    isAfterBlank = line.trim() === '';
    const [, marks, rest] = FENCE.exec(line) ?? [];
    if (fence === null) fence = marks ?? null;
    else if (marks?.startsWith(fence) && rest?.trim() === '') fence = null;
  }
  return blocks.map((lines) => lines.join('\n'));
}
