import { untilVisible } from './visibility.ts';

/** An agent that ticks ten times a second must not make each of its queries run as often. */
const REFRESH_GAP_MS = 250;

/** One question, asked at once. Refreshes that come while it is being answered, or just after, merge into one. */
export class Asking<Reply> {
  readonly #ask: () => Promise<Reply>;
  readonly #firstReply: Promise<Reply>;
  #listener: ((reply: Reply) => void) | null = null;
  #version: number | string | undefined;
  #isWanted = false;
  #isBusy = true;

  constructor(ask: () => Promise<Reply>) {
    this.#ask = ask;
    this.#firstReply = ask();
  }

  listen(listener: (reply: Reply) => void): () => void {
    this.#listener = listener;
    void this.#tell(this.#firstReply);
    return () => (this.#listener = null);
  }

  keepUpWith(version: number | string): void {
    if (version !== (this.#version ?? version)) this.refresh();
    this.#version = version;
  }

  readonly refresh = (): void => {
    this.#isWanted = true;
    if (!this.#isBusy) void this.#askAgain();
  };

  async #askAgain(): Promise<void> {
    this.#isBusy = true;
    await untilVisible();
    this.#isWanted = false;
    if (this.#listener) await this.#tell(this.#ask());
  }

  async #tell(coming: Promise<Reply>): Promise<void> {
    const reply = await coming;
    this.#listener?.(reply);
    setTimeout(() => {
      this.#isBusy = false;
      if (this.#isWanted) void this.#askAgain();
    }, REFRESH_GAP_MS);
  }
}
