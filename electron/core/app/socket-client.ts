import { connect, type Socket } from 'node:net';
import type { Answer, ApiClient, MethodName, Params } from '../../../shared/api/contract.ts';
import type { Push } from '../../../shared/api/push.ts';
import { fail, type Result } from '../../../shared/problem.ts';
import type { Owner, OwnerRecord } from './owner-record.ts';
import { MAX_ANSWER_LENGTH, MAX_REQUEST_LENGTH, readMessages, type ServerMessage, toLine } from './socket-protocol.ts';

/** A supervisor in another process. */
export interface Remote extends ApiClient {
  owner: Owner;
  /** Says that a window wants this data folder. A `run` then hands over and exits; a window shows itself. */
  announceWindow: () => void;
  /** Resolves when the connection ends, from either side. */
  closed: Promise<void>;
  /** Resolves once all that was sent has left. */
  close: () => Promise<void>;
}

export const SUPERVISOR_GONE = fail(
  'supervisor-gone',
  'The connection to the Tickwork that supervised these agents has ended.',
  'Open the window or use `tickwork run`, then try again.',
);

export const TOO_LARGE = fail(
  'bad-input',
  'That is more than Tickwork takes in one request (8 MB).',
  'Make it shorter.',
);

/** Null where nobody answers at that address in time. */
export function connectSocket(record: OwnerRecord, timeoutMs: number): Promise<Remote | null> {
  const socket = connect(record.socket);
  // `close` follows, and says all that matters.
  socket.on('error', () => undefined);
  socket.write(toLine({ type: 'hello', token: record.token }));
  const timer = setTimeout(() => socket.destroy(), timeoutMs);
  return new Promise<Remote | null>((resolve) => {
    const remote = speakOver(socket, record, () => resolve(remote));
    void remote.closed.then(() => resolve(null));
  }).finally(() => clearTimeout(timer));
}

function speakOver(socket: Socket, { kind, pid }: Owner, onWelcome: () => void): Remote {
  const waiting = new Map<number, (result: Result<unknown>) => void>();
  const listeners = new Set<(pushes: Push[]) => void>();
  let lastId = 0;

  readMessages(socket, MAX_ANSWER_LENGTH, (fromOwnCore) => {
    const message = fromOwnCore as ServerMessage;
    switch (message.type) {
      case 'welcome':
        onWelcome();
        break;
      case 'answer':
        waiting.get(message.id)?.(message.result);
        waiting.delete(message.id);
        break;
      case 'pushes':
        for (const listener of listeners) listener(message.pushes);
        break;
      case 'visiting':
      case 'pong':
    }
  });
  const closed = new Promise<void>((resolve) => {
    socket.once('close', () => {
      for (const answer of waiting.values()) answer(SUPERVISOR_GONE);
      resolve();
    });
  });

  function call<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Answer<Name>>> {
    const id = ++lastId;
    const line = toLine({ type: 'call', id, method, params });
    if (line.length > MAX_REQUEST_LENGTH) return Promise.resolve(TOO_LARGE);
    if (!socket.writable) return Promise.resolve(SUPERVISOR_GONE);
    socket.write(line);
    return new Promise((resolve) => waiting.set(id, resolve as (result: Result<unknown>) => void));
  }

  return {
    owner: { kind, pid },
    call,
    onPushes: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    announceWindow: () => socket.write(toLine({ type: 'window-opened' })),
    closed,
    close: () => {
      socket.destroySoon();
      return closed;
    },
  };
}
