import type { Push } from '../../../shared/api/push.ts';
import type { LiveText } from '../../../shared/events.ts';
import type { WriteQueue } from '../store/write-queue.ts';
import type { Ledger } from './ledger.ts';
import type { Secrets } from './secrets/secrets.ts';

interface Block extends LiveText {
  /** What has come since it was last shown, and the end that may yet turn out to start a secret. */
  unshown: string;
  isQueued: boolean;
}

export interface LiveBlockNeeds {
  agentId: number;
  secrets: Secrets;
  ledger: Pick<Ledger, 'announce'>;
  writes: Pick<WriteQueue, 'add'>;
  publish: (push: Push) => void;
}

/** The block that the model is writing. It is shown as it grows; the stored event then takes its place. */
export class LiveBlock {
  readonly #needs: LiveBlockNeeds;
  #block: Block | null = null;

  constructor(needs: LiveBlockNeeds) {
    this.#needs = needs;
  }

  get shown(): LiveText | null {
    return this.#block && { entryId: this.#block.entryId, kind: this.#block.kind, text: this.#block.text };
  }

  /** The deltas of one turn of the event loop are shown as one, in order with what was stored before them. */
  add(entryId: number, kind: LiveText['kind'], delta: string): void {
    const block = (this.#block ??= { entryId, kind, text: '', unshown: '', isQueued: false });
    block.entryId = entryId;
    block.kind = kind;
    block.unshown += delta;
    if (block.isQueued) return;
    block.isQueued = true;
    this.#needs.writes.add(null, () => {
      this.#show(block);
    });
  }

  end(): void {
    if (this.#block === null) return;
    this.#block = null;
    this.#needs.ledger.announce({ type: 'live', agentId: this.#needs.agentId, live: null });
  }

  #show(block: Block): void {
    const { secrets, publish, agentId } = this.#needs;
    const { entryId, kind } = block;
    const hidden = secrets.hide(block.unshown);
    const text = hidden.slice(0, hidden.length - secrets.unfinishedLength(hidden));
    publish({ type: 'live', agentId, live: { entryId, kind, text, offset: block.text.length } });
    block.text += text;
    block.unshown = hidden.slice(text.length);
    block.isQueued = false;
  }
}
