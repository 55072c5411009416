import type { IncomingMessage } from 'node:http';
import { MAX_WEBHOOK_BYTES } from '../../../../shared/triggers/limits.ts';

type Refusal = 'too-large' | 'crowded-out';

/** A refusal comes at once. The rest of that body is read and dropped, so that the sender sees the answer. */
export type ReadBody = (request: IncomingMessage) => Promise<Buffer | Refusal>;

interface ArrivingBody {
  chunks: Buffer[];
  heldBytes: number;
  settle: (outcome: Buffer | Refusal) => void;
}

/** A signature can be checked only against a whole body, so anyone can have one held for a while. */
const MAX_HELD_BYTES = 4 * MAX_WEBHOOK_BYTES;
/** About what a buffer costs beyond its content, which counts when a body comes byte by byte. */
const CHUNK_OVERHEAD_BYTES = 256;

/** Bounds the memory of all bodies together. The largest gives way, so that a flood keeps no ordinary one out. */
export function createBodyReader(): ReadBody {
  const arriving = new Set<ArrivingBody>();
  let heldBytes = 0;

  function hold(body: ArrivingBody, chunk: Buffer): void {
    const cost = chunk.length + CHUNK_OVERHEAD_BYTES;
    body.chunks.push(chunk);
    body.heldBytes += cost;
    heldBytes += cost;
    if (heldBytes <= MAX_HELD_BYTES) return;
    const largest = [...arriving].reduce((one, other) => (other.heldBytes > one.heldBytes ? other : one));
    finish(largest, 'crowded-out');
  }

  function finish(body: ArrivingBody, outcome: Buffer | Refusal): void {
    release(body);
    body.settle(outcome);
  }

  function release(body: ArrivingBody): void {
    if (arriving.delete(body)) heldBytes -= body.heldBytes;
    body.chunks = [];
  }

  return (request) =>
    new Promise((settle, reject) => {
      const body: ArrivingBody = { chunks: [], heldBytes: 0, settle };
      let length = 0;
      arriving.add(body);
      if (Number(request.headers['content-length']) > MAX_WEBHOOK_BYTES) finish(body, 'too-large');
      request.on('data', (chunk: Buffer) => {
        length += chunk.length;
        if (length > MAX_WEBHOOK_BYTES) finish(body, 'too-large');
        else if (arriving.has(body)) hold(body, chunk);
      });
      request.on('end', () => {
        finish(body, Buffer.concat(body.chunks));
      });
      request.on('error', (error) => {
        release(body);
        reject(error);
      });
    });
}
