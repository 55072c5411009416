import type { RawLine } from '../../../../shared/api/timeline.ts';
import { counted } from '../../../../shared/format.ts';
import type { Secrets } from './secrets.ts';

/** About twenty small ticks. */
const RING_CHARACTERS = 256 * 1024;
/** An `init` line fits whole. */
const LINE_CHARACTERS = 8 * 1024;

/** The child's latest output, in memory only. */
export class RawRing {
  readonly lines: RawLine[] = [];
  readonly #secrets: Secrets;
  #characters = 0;
  #lastIndex = 0;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  add(stream: RawLine['stream'], whole: string, isFragment = false): RawLine {
    // A secret that is spread over several lines would be found in none of them.
    const masked = isFragment ? whole.replace(FRAGMENT_TEXT, '$1"…"') : whole;
    const line = {
      index: ++this.#lastIndex,
      stream,
      text: cut(this.#secrets.any ? this.#secrets.hide(masked) : whole),
    };
    this.lines.push(line);
    this.#characters += line.text.length;
    while (this.#characters > RING_CHARACTERS) this.#characters -= this.lines.shift()?.text.length ?? 0;
    return line;
  }
}

const FRAGMENT_TEXT = /("(?:text|thinking|partial_json)":)"[^"\\]*(?:\\.[^"\\]*)*"/;

function cut(text: string): string {
  if (text.length <= LINE_CHARACTERS) return text;
  // A plain slice would keep the whole line alive.
  const start = structuredClone(text.slice(0, LINE_CHARACTERS).toWellFormed());
  return `${start} [${counted(text.length - LINE_CHARACTERS, 'more character')}]`;
}
