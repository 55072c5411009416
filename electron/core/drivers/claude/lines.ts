const NEWLINE = 0x0a;

/** Far above the largest line seen (a Write over a 5 MB file gives 12 MB), and far below what a string can hold. */
export const MAX_LINE_BYTES = 64 * 1024 * 1024;

interface LineHandlers {
  line: (text: string) => void;
  tooLong: (bytes: number) => void;
}

export interface LineSplitter {
  write: (chunk: Buffer) => void;
  /** Delivers a last line that has no newline. */
  end: () => void;
}

/** Splits on the newline byte alone: `readline` also splits on U+2028, which JSON may hold, and knows no cap. */
export function splitLines(handlers: LineHandlers, maxBytes = MAX_LINE_BYTES): LineSplitter {
  let parts: Buffer[] = [];
  let bytes = 0;

  function gather(part: Buffer): void {
    bytes += part.length;
    if (bytes <= maxBytes) parts.push(part);
    else parts = [];
  }

  function end(): void {
    const [length, gathered] = [bytes, parts];
    parts = [];
    bytes = 0;
    if (length > maxBytes) handlers.tooLong(length);
    else if (length > 0) handlers.line(String(gathered.length === 1 ? gathered[0] : Buffer.concat(gathered)));
  }

  function write(chunk: Buffer): void {
    let start = 0;
    for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE, start)) {
      gather(chunk.subarray(start, at));
      start = at + 1;
      end();
    }
    if (start < chunk.length) gather(chunk.subarray(start));
  }

  return { write, end };
}
