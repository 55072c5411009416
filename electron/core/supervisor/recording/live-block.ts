import type { LiveText } from '../../../../shared/events.ts';
import type { AgentContext } from '../agent-context.ts';

/** The block that the model is writing. It is shown as it grows; the stored event then takes its place. */
export class LiveBlock {
  shown: LiveText | null = null;
  readonly #context: AgentContext;
  /** The end of the text, kept back until it is clear that it starts no secret. */
  #withheld = '';

  constructor(context: AgentContext) {
    this.#context = context;
  }

  add(entryId: number, kind: LiveText['kind'], delta: string): void {
    const { secrets, journal, agentId } = this.#context;
    const unsent = secrets.hide(this.#withheld + delta);
    const text = unsent.slice(0, unsent.length - secrets.unfinishedLength(unsent));
    this.#withheld = unsent.slice(text.length);
    const before = this.shown?.text ?? '';
    this.shown = { entryId, kind, text: before + text };
    journal.announce({ type: 'live', agentId, live: { entryId, kind, text, offset: before.length } });
  }

  end(): void {
    if (this.shown === null) return;
    this.shown = null;
    this.#withheld = '';
    this.#context.journal.announce({ type: 'live', agentId: this.#context.agentId, live: null });
  }
}
