import { MASK } from '../../../../shared/mcp/secrets.ts';
import { createRedactor, spellingsOf } from './redact.ts';

const CUT_MARK = '…';
/** Fewer characters than this at a cut are more often chance than a piece of a secret. */
const MIN_PIECE_LENGTH = 3;

/** The values that must reach no log, timeline or raw view of one agent. None is ever forgotten: its history may repeat it. */
export class Secrets {
  #values: string[] = [];
  #spellings: string[] = [];
  #redact = createRedactor([]);

  get any(): boolean {
    return this.#values.length > 0;
  }

  add(values: string[]): void {
    const news = values.filter((value) => !this.#values.includes(value));
    if (news.length === 0) return;
    // A summary or a reason is put on one line before it gets here.
    this.#values = [...new Set([...this.#values, ...news, ...news.map((value) => value.replaceAll(/\s+/g, ' '))])];
    this.#spellings = spellingsOf(this.#values);
    this.#redact = createRedactor(this.#values);
  }

  hide(text: string): string {
    if (!this.any) return text;
    const hidden = this.#redact(text);
    return hidden.includes(CUT_MARK) ? this.#hideAtCuts(hidden) : hidden;
  }

  /** How many characters at the end of a growing text could be the start of a secret. */
  unfinishedLength(text: string): number {
    let longest = 0;
    for (const secret of this.#spellings) {
      const tail = text.slice(-secret.length);
      for (let at = tail.indexOf(secret.charAt(0)); at !== -1; at = tail.indexOf(secret.charAt(0), at + 1)) {
        if (secret.startsWith(tail.slice(at))) longest = Math.max(longest, tail.length - at);
      }
    }
    return longest;
  }

  /** A text that was shortened may hold only the start or the end of a secret. */
  #hideAtCuts(text: string): string {
    const pieces = text.split(CUT_MARK).map((piece, index, all) => {
      const tail = index === all.length - 1 ? 0 : this.unfinishedLength(piece);
      const rest = tail < MIN_PIECE_LENGTH ? piece : piece.slice(0, -tail) + MASK;
      const head = index === 0 ? 0 : Math.max(...this.#spellings.map((secret) => endLength(secret, rest)));
      return head < MIN_PIECE_LENGTH ? rest : MASK + rest.slice(head);
    });
    return pieces.join(CUT_MARK);
  }
}

/** How many characters at the start of a text are the end of this secret. */
function endLength(secret: string, text: string): number {
  const start = text.slice(0, MIN_PIECE_LENGTH);
  if (start.length < MIN_PIECE_LENGTH) return 0;
  for (let at = secret.indexOf(start); at !== -1; at = secret.indexOf(start, at + 1)) {
    if (text.startsWith(secret.slice(at))) return secret.length - at;
  }
  return 0;
}
