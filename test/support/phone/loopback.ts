import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Answer {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** An HTTP server on a free port of 127.0.0.1. The caller calls `close`. */
export async function serveLoopback(answer: (request: IncomingMessage, body: string) => Answer | Promise<Answer>) {
  const server = createServer(async (request, response) => {
    const { status, body, headers } = await answer(request, await text(request).catch(() => ''));
    response.writeHead(status, headers).end(typeof body === 'object' ? JSON.stringify(body) : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  return { url: `http://127.0.0.1:${port}`, port, close };
}
