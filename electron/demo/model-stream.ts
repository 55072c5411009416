import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import type { ContentBlock, MessageReply, WireMessage } from './model-reply.ts';

type StreamEvent = { type: string } & Record<string, unknown>;

/** Sends a message as server-sent events, at the reply's pace. Returns whether all of it was sent. */
export async function streamMessage(
  response: ServerResponse,
  message: WireMessage,
  reply: MessageReply,
  hungUp: AbortSignal,
): Promise<boolean> {
  const { chunkDelayMs, stall, cut = false } = reply;
  const isPaced = chunkDelayMs !== undefined || stall !== undefined || cut;
  response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
  for (const event of eventsOf(message, isPaced)) {
    if (hungUp.aborted) return false;
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    if (event.type !== 'content_block_delta') continue;
    if (cut) {
      // After a flush, or the first word would be dropped with the connection.
      response.write('\n', () => response.destroy());
      return false;
    }
    if (stall !== undefined) await released(stall, hungUp);
    if (chunkDelayMs !== undefined) await delay(chunkDelayMs);
  }
  response.end();
  return true;
}

export async function released(stall: Promise<unknown> | true, hungUp: AbortSignal): Promise<void> {
  if (hungUp.aborted) return;
  const hangUp = once(hungUp, 'abort');
  await (stall === true ? hangUp : Promise.race([stall, hangUp]));
}

function* eventsOf(message: WireMessage, inWords: boolean): Generator<StreamEvent> {
  const { content, stop_reason, usage } = message;
  yield {
    type: 'message_start',
    message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  };
  const pieces = (text: string): string[] => (inWords ? text.split(/(?<=\s)(?=\S)/) : [text]);
  for (const [index, block] of content.entries()) {
    const { opening, deltas } = takeApart(block, pieces);
    yield { type: 'content_block_start', index, content_block: opening };
    for (const delta of deltas) yield { type: 'content_block_delta', index, delta };
    yield { type: 'content_block_stop', index };
  }
  yield { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage };
  yield { type: 'message_stop' };
}

function takeApart(block: ContentBlock, pieces: (text: string) => string[]): { opening: object; deltas: object[] } {
  switch (block.type) {
    case 'thinking':
      return {
        opening: { ...block, thinking: '', signature: '' },
        deltas: [
          ...pieces(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
          { type: 'signature_delta', signature: block.signature },
        ],
      };
    case 'text':
      return {
        opening: { ...block, text: '' },
        deltas: pieces(block.text).map((text) => ({ type: 'text_delta', text })),
      };
    case 'tool_use':
      return {
        opening: { ...block, input: {} },
        deltas: [{ type: 'input_json_delta', partial_json: JSON.stringify(block.input) }],
      };
  }
}
