import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate as nextLoopTurn } from 'node:timers/promises';

export interface OutputRelay {
  stream: Readable;
  /** For after the process's exit: delivers what it wrote and ends the stream, even if an orphan holds the pipe open. */
  finish(): Promise<void>;
}

/** A dead process leaves one pipe buffer at most, which is read in a turn or two. Any more is an orphan's chatter. */
const MOST_DRAIN_TURNS = 16;

/** There is no back-pressure, since a slow reader must never slow a child. What nobody reads is kept in memory. */
export function relayOutput(pipe: Readable): OutputRelay {
  const stream = new Readable({ read: () => undefined });
  let chunks = 0;
  const forward = (chunk: Buffer): void => {
    chunks += 1;
    stream.push(chunk);
  };
  pipe.on('data', forward).on('error', () => undefined);

  async function finish(): Promise<void> {
    for (let turn = 0, seen = -1; turn < MOST_DRAIN_TURNS && seen !== chunks; turn += 1) {
      seen = chunks;
      // Two turns are sure to have the event loop's poll for input between them.
      await nextLoopTurn();
      await nextLoopTurn();
    }
    pipe.off('data', forward).destroy();
    stream.push(null);
    const isRead = stream.listenerCount('data') + stream.listenerCount('readable') > 0;
    if (isRead) await finished(stream).catch(() => undefined);
  }

  return { stream, finish };
}
