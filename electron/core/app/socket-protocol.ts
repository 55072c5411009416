import type { Socket } from 'node:net';
import { z } from 'zod';
import type { Push } from '../../../shared/api/push.ts';
import { parseJson } from '../../../shared/parse-json.ts';
import type { Result } from '../../../shared/problem.ts';
import type { Owner } from './owner-record.ts';
import type { Release } from './release.ts';

/** Far above the largest agent definition. */
export const MAX_REQUEST_LENGTH = 8 * 1024 * 1024;
/** Far above a page of the timeline, and below what a string can hold. */
export const MAX_ANSWER_LENGTH = 256 * 1024 * 1024;

export const clientMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), token: z.string() }),
  z.object({ type: z.literal('call'), id: z.int(), method: z.unknown(), params: z.unknown() }),
  z.object({ type: z.literal('window-opened') }),
  // The rest are a guest's, whose session outlasts the connection. `received` counts the messages that it has.
  z.object({ type: z.literal('visit'), id: z.string().nullable(), received: z.int() }),
  z.object({ type: z.literal('ping'), received: z.int() }),
  z.object({ type: z.literal('leave') }),
]);

export type ClientMessage = z.infer<typeof clientMessageSchema>;

/** A guest gets these with their `number`. */
export type Numbered = { type: 'answer'; id: number; result: Result<unknown> } | { type: 'pushes'; pushes: Push[] };

export type ServerMessage =
  | (Numbered & { number?: number })
  | { type: 'welcome'; release: Release; owner: Owner }
  | { type: 'visiting'; id: string; isResumed: boolean; lastCallId: number }
  | { type: 'pong'; sent: number };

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
