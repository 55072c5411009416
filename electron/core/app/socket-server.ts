import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import type { Core, Session } from './core.ts';
import type { OwnerRecord } from './owner-record.ts';
import { type Release, thisRelease } from './release.ts';
import {
  clientMessageSchema,
  MAX_REQUEST_LENGTH,
  readMessages,
  type ServerMessage,
  toLine,
} from './socket-protocol.ts';
import { Visit } from './visits.ts';

export interface SocketServer {
  /** Takes no more clients. Those that it has are still served. */
  stopListening: () => void;
  close: () => Promise<void>;
}

interface ServerOptions {
  core: Pick<Core, 'connect'>;
  record: OwnerRecord;
  onWindowOpened: () => void;
}

/** The core never waits for a client. One that has left this much unread is dropped. */
const MAX_BACKLOG_BYTES = 32 * 1024 * 1024;
/** At shutdown, a client has this long to read its last messages. */
const FLUSH_MS = 1000;

export async function serveSocket(options: ServerOptions): Promise<SocketServer> {
  const sockets = new Set<Socket>();
  const visits = new Map<string, Visit>();
  const release = thisRelease();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
    serveClient(socket, options, release, visits);
  });
  await once(server.listen(options.record.socket), 'listening');
  // From here on an error is a failed accept, which costs one client its connection and nothing else.
  server.on('error', () => undefined);
  if (process.platform !== 'win32') chmodSync(options.record.socket, 0o600);

  const closed = new Promise((resolve) => server.once('close', resolve));
  function stopListening(): void {
    if (server.listening) server.close();
  }
  async function close(): Promise<void> {
    stopListening();
    for (const socket of sockets) socket.destroySoon();
    const timer = setTimeout(() => {
      for (const socket of sockets) socket.destroy();
    }, FLUSH_MS);
    await closed;
    clearTimeout(timer);
    for (const visit of visits.values()) visit.end();
  }
  return { stopListening, close };
}

function serveClient(socket: Socket, options: ServerOptions, release: Release, visits: Map<string, Visit>): void {
  const { core, record, onWindowOpened } = options;
  let session: Session | null = null;
  let visit: Visit | null = null;
  // A client that went away. `close` follows.
  socket.on('error', () => undefined);
  socket.once('close', () => session?.close());

  function send(message: ServerMessage): void {
    if (socket.writableLength > MAX_BACKLOG_BYTES) socket.destroy();
    if (socket.writable) socket.write(toLine(message));
  }

  readMessages(socket, MAX_REQUEST_LENGTH, (unchecked) => {
    const { data: message } = clientMessageSchema.safeParse(unchecked);
    if (visit && message) {
      visit.receive(message);
    } else if (!session && message?.type === 'hello' && message.token === record.token) {
      session = core.connect();
      session.onPushes((pushes) => send({ type: 'pushes', pushes }));
      send({ type: 'welcome', release, owner: { kind: record.kind, pid: record.pid } });
    } else if (session && message?.type === 'visit') {
      const { id, received } = message;
      session.close();
      session = null;
      const known = visits.get(id ?? '');
      visit = known ?? new Visit(core.connect(), (ended) => visits.delete(ended));
      visits.set(visit.id, visit);
      visit.join(socket, { received, isResumed: known !== undefined });
    } else if (session && message?.type === 'call') {
      const { id, method, params } = message;
      void session.receive(method, params).then((result) => send({ type: 'answer', id, result }));
    } else if (session && message?.type === 'window-opened') {
      onWindowOpened();
    } else {
      socket.destroy();
    }
  });
}
