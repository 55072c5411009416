import type { RawLine } from '../../../shared/api/timeline.ts';
import { counted } from '../../../shared/format.ts';
import type { Secrets } from './secrets/secrets.ts';

/** About twenty small ticks. */
const RING_BYTES = 256 * 1024;
/** An `init` line fits whole. */
const LINE_CHARACTERS = 8 * 1024;
/** Room for the longest line, at three bytes a character. Below this, twice as much of the oldest output goes. */
const LEAST_ROOM_BYTES = 4 * LINE_CHARACTERS;
const NEWLINE = 0x0a;
const STREAM_MARKS = { stdout: 1, stderr: 2 };

/**
 * The child's latest output, in memory only. Most of it is never looked at, so secrets are hidden on the way out.
 * It is kept as bytes: as strings, every line would live just long enough to burden the old generation of the heap.
 */
export class RawRing {
  readonly #secrets: Secrets;
  readonly #withoutStreamedText: (line: string) => string;
  /** Each line is a newline, its stream's mark and its text. */
  #bytes: Buffer | null = null;
  #used = 0;
  #lastIndex = 0;

  constructor(secrets: Secrets, withoutStreamedText: (line: string) => string) {
    this.#withoutStreamedText = withoutStreamedText;
    this.#secrets = secrets;
  }

  add(stream: RawLine['stream'], whole: string): void {
    const bytes = (this.#bytes ??= Buffer.alloc(RING_BYTES));
    if (RING_BYTES - this.#used < LEAST_ROOM_BYTES) {
      this.#used = bytes.copy(bytes, 0, bytes.indexOf(NEWLINE, 2 * LEAST_ROOM_BYTES), this.#used);
    }
    bytes[this.#used++] = NEWLINE;
    bytes[this.#used++] = STREAM_MARKS[stream];
    // A cut could go through a secret, and leave a start that is no longer known as one.
    this.#used += bytes.write(whole.length > LINE_CHARACTERS ? cut(this.#hide(whole)) : whole, this.#used);
    this.#lastIndex += 1;
  }

  all(): RawLine[] {
    return this.#linesFrom(0);
  }

  last(): RawLine | undefined {
    return this.#linesFrom(this.#bytes?.lastIndexOf(NEWLINE, this.#used - 1) ?? 0)[0];
  }

  #linesFrom(start: number): RawLine[] {
    const lines = this.#bytes?.toString('utf8', start, this.#used).split('\n').slice(1) ?? [];
    return lines.map((line, at) => ({
      index: this.#lastIndex - lines.length + 1 + at,
      stream: line.charCodeAt(0) === STREAM_MARKS.stdout ? 'stdout' : 'stderr',
      text: this.#hide(line.slice(1)),
    }));
  }

  #hide(text: string): string {
    // A secret that is spread over several lines would be found in none of them.
    return this.#secrets.any ? this.#secrets.hide(this.#withoutStreamedText(text)) : text;
  }
}

function cut(text: string): string {
  if (text.length <= LINE_CHARACTERS) return text;
  return `${text.slice(0, LINE_CHARACTERS)} [${counted(text.length - LINE_CHARACTERS, 'more character')}]`;
}
