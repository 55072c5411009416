import type { Socket } from 'node:net';
import { z } from 'zod';
import type { Push } from '../../../shared/api/push.ts';
import { parseJson } from '../../../shared/parse-json.ts';
import type { Result } from '../../../shared/problem.ts';

/** Far above the largest agent definition. */
export const MAX_REQUEST_LENGTH = 8 * 1024 * 1024;
/** Far above a page of the timeline, and below what a string can hold. */
export const MAX_ANSWER_LENGTH = 256 * 1024 * 1024;

export const clientMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), token: z.string() }),
  z.object({ type: z.literal('call'), id: z.int(), method: z.unknown(), params: z.unknown() }),
  z.object({ type: z.literal('window-opened') }),
]);

export type ClientMessage = z.infer<typeof clientMessageSchema>;

export type ServerMessage =
  { type: 'welcome' } | { type: 'answer'; id: number; result: Result<unknown> } | { type: 'pushes'; pushes: Push[] };

/** One JSON value a line. A line that is too long or is not JSON ends the connection. */
export function readMessages(socket: Socket, maxLength: number, onMessage: (message: unknown) => void): void {
  let pending = '';
  socket.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = pending + (lines[0] ?? '');
    if (lines[0].length > maxLength) socket.destroy();
    pending = lines.pop() ?? '';
    for (const line of lines) {
      if (socket.destroyed) return;
      const message = parseJson(line);
      if (message === undefined) socket.destroy();
      else onMessage(message);
    }
  });
}

export function toLine(message: ClientMessage | ServerMessage): string {
  return `${JSON.stringify(message)}\n`;
}
