import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { MINUTE_MS } from '../../../shared/duration.ts';
import type { Session } from './core.ts';
import { type ClientMessage, type Numbered, toLine } from './socket-protocol.ts';

/** A guest that has been gone for longer starts afresh. */
const KEPT_MS = 10 * MINUTE_MS;
/** A guest pings far more often, so such a silence is a line that died without a word. */
const SILENCE_MS = MINUTE_MS;
const MAX_UNCONFIRMED_LENGTH = 64 * 1024 * 1024;

/**
 * A guest's session, which outlasts its connections. What it is sent is numbered and kept until it has confirmed it,
 * so after a cut it misses nothing, and learns which of its calls had arrived.
 */
export class Visit {
  readonly id = randomUUID();
  readonly #session: Session;
  readonly #onEnd: (id: string) => void;
  readonly #unconfirmed: string[] = [];
  #unconfirmedLength = 0;
  #sent = 0;
  #lastCallId = 0;
  #socket: Socket | null = null;
  /** A command that was ended cannot be told from a line that was cut, so both withdraw what waits. */
  #lineEnded = new AbortController();
  #expiry: NodeJS.Timeout | undefined;
  #isOver = false;

  constructor(session: Session, onEnd: (id: string) => void) {
    this.#session = session;
    this.#onEnd = onEnd;
    session.onPushes((pushes) => this.#send({ type: 'pushes', pushes }));
  }

  join(socket: Socket, { received, isResumed }: { received: number; isResumed: boolean }): void {
    // A call that is still on its way over the old line must not arrive after the guest was told that it had not.
    this.#socket?.destroy();
    this.#socket = socket;
    const lineEnded = (this.#lineEnded = new AbortController());
    clearTimeout(this.#expiry);
    const silence = setTimeout(() => socket.destroy(), SILENCE_MS).unref();
    socket.on('data', () => silence.refresh());
    socket.once('close', () => {
      clearTimeout(silence);
      lineEnded.abort();
      if (this.#socket === socket) this.#expiry = setTimeout(() => this.end(), KEPT_MS).unref();
    });
    if (isResumed) this.#confirm(received);
    socket.write(toLine({ type: 'visiting', id: this.id, isResumed, lastCallId: this.#lastCallId }));
    for (const line of this.#unconfirmed) socket.write(line);
  }

  receive(message: ClientMessage): void {
    if (message.type === 'call') {
      const { id, method, params } = message;
      this.#lastCallId = id;
      void this.#session
        .receive(method, params, this.#lineEnded.signal)
        .then((result) => this.#send({ type: 'answer', id, result }));
    } else if (message.type === 'ping') {
      this.#confirm(message.received);
      this.#socket?.write(toLine({ type: 'pong', sent: this.#sent }));
    } else {
      this.end();
    }
  }

  end(): void {
    if (this.#isOver) return;
    this.#isOver = true;
    clearTimeout(this.#expiry);
    this.#socket?.destroy();
    this.#socket = null;
    this.#session.close();
    this.#onEnd(this.id);
  }

  #send(message: Numbered): void {
    if (this.#unconfirmedLength > MAX_UNCONFIRMED_LENGTH) this.end();
    if (this.#isOver) return;
    const line = toLine({ ...message, number: ++this.#sent });
    this.#unconfirmed.push(line);
    this.#unconfirmedLength += line.length;
    if (this.#socket?.writable) this.#socket.write(line);
  }

  #confirm(received: number): void {
    const count = received - (this.#sent - this.#unconfirmed.length);
    for (const line of this.#unconfirmed.splice(0, count)) this.#unconfirmedLength -= line.length;
  }
}
