import type { ChildMessage } from '../../interfaces/child-messages.ts';
import type { Journal } from '../../journal/journal.ts';
import type { Recorder } from '../recording/recorder.ts';

/** Enough for a stack trace. */
const STDERR_KEPT = 2000;

export interface ChildOutputNeeds {
  agentId: number;
  journal: Pick<Journal, 'raw' | 'publish'>;
  recorder: Pick<Recorder, 'receive' | 'stderr'>;
  /** Whether any client is being sent this agent's raw output. */
  isRawWatched: () => boolean;
  /** The model has begun a reply. */
  onReply: () => void;
  /** `runningHook` has changed. */
  onChange: () => void;
}

/** Takes in what one child writes. Until the child is ready, most of it is only kept, to explain a failed start. */
export class ChildOutput {
  isReady = false;
  /** The child was given up on, and may not speak for its successor. */
  isIgnored = false;
  stderr = '';
  /** A result before it was ready is its way to say that it cannot resume. */
  startupFault: string | null = null;
  /** The model that it says it uses. */
  model: string | null = null;
  readonly #needs: ChildOutputNeeds;
  /** By their ids. */
  readonly #runningHooks = new Map<string, string>();

  constructor(needs: ChildOutputNeeds) {
    this.#needs = needs;
  }

  get runningHook(): string | undefined {
    return this.#runningHooks.values().next().value;
  }

  readonly onStdout = (text: string): void => {
    this.#needs.journal.raw.add('stdout', text);
    if (this.#needs.isRawWatched()) this.#publishLastLine();
  };

  readonly onStderr = (text: string): void => {
    this.#needs.journal.raw.add('stderr', text);
    const shown = this.#publishLastLine();
    this.stderr = `${this.stderr}\n${shown}`.slice(-STDERR_KEPT);
    if (this.isReady) this.#needs.recorder.stderr(shown);
  };

  readonly onMessage = (message: ChildMessage): void => {
    const { recorder, onChange } = this.#needs;
    if (this.isIgnored) return;
    if (message.type === 'init') this.model = message.event.model;
    if (this.isReady || (message.type === 'event' && message.event.type === 'task')) recorder.receive(message);
    else if (message.type === 'result' && message.fault) this.startupFault = message.fault.message;
    if (message.type === 'reply-started') this.#needs.onReply();
    if (message.type !== 'hook') return;
    // After the recorder has heard of it, or the hook's whole time would count as silence.
    if (message.isRunning) this.#runningHooks.set(message.id, message.name);
    else this.#runningHooks.delete(message.id);
    onChange();
  };

  #publishLastLine(): string {
    const { journal, agentId } = this.#needs;
    const line = journal.raw.last();
    if (line) journal.publish({ type: 'raw', agentId, line });
    return line?.text ?? '';
  }
}
