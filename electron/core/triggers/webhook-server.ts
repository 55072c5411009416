import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { MAX_WEBHOOK_BYTES, MAX_WEBHOOK_REQUESTS_PER_SECOND } from '../../../shared/triggers/limits.ts';
import { createRateLimit } from './rate-limit.ts';
import { agentIdAt, WEBHOOK_HOST } from './webhook-address.ts';
import { hasBearer, hasSignature, isFromThisComputer } from './webhook-guards.ts';

export interface Delivery {
  label: string;
  payload: string;
}

export interface WebhookReceiver {
  /** Null when no such agent has a webhook. */
  tokenOf: (agentId: number) => string | null;
  /** Returns the event's id once it is committed. */
  store: (agentId: number, delivery: Delivery) => Result<number>;
}

export interface WebhookServer {
  close(): Promise<void>;
}

type Reply = [status: number, body: object, headers?: Record<string, string>];

/** The sender is on this computer, so a request that takes longer has stalled. */
const REQUEST_TIMEOUT_MS = 30_000;

export async function serveWebhooks(port: number, receiver: WebhookReceiver): Promise<Result<WebhookServer>> {
  const admit = createRateLimit(MAX_WEBHOOK_REQUESTS_PER_SECOND);
  // An import would read every export, and so load Node's whole fetch client at each launch.
  const { createServer } = process.getBuiltinModule('node:http');
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, (request, response) => {
    void answer(request, receiver, admit)
      .catch((error: unknown) => refusal(500, messageOf(error)))
      .then((reply) => {
        send(response, reply);
      });
  });
  try {
    await once(server.listen(port, WEBHOOK_HOST), 'listening');
  } catch (error) {
    const cause = `Webhooks cannot be received on port ${String(port)}: ${messageOf(error)}.`;
    return fail('webhook-port', cause, 'Free that port, or choose another with `tickwork config webhookPort PORT`.');
  }
  // A failed accept, as with no descriptors left, costs that one connection.
  server.on('error', () => undefined);
  return ok({
    close: async () => {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  });
}

async function answer(
  request: IncomingMessage,
  { tokenOf, store }: WebhookReceiver,
  admit: (key: string) => boolean,
): Promise<Reply> {
  const { headers } = request;
  if (!isFromThisComputer(headers)) return refusal(403, 'The Host or the Origin is not this address.');
  const agentId = agentIdAt(request.url ?? '');
  if (agentId === null || tokenOf(agentId) === null) return refusal(404, 'No agent has a webhook at this URL.');
  if (request.method !== 'POST') return refusal(405, 'Use POST.', { allow: 'POST' });

  const body = await readBody(request);
  if (body === null) return refusal(413, 'The body is over 1 MB.');
  const token = tokenOf(agentId);
  const isGenuine = token !== null && (hasBearer(headers, token) || hasSignature(headers, body, token));
  // Counted apart, so that a sender with a stale token cannot crowd out the real one.
  if (!admit(`${String(agentId)} ${String(isGenuine)}`)) {
    const limit = String(MAX_WEBHOOK_REQUESTS_PER_SECOND);
    return refusal(429, `More than ${limit} requests in a second.`, { 'retry-after': '1' });
  }
  if (!isGenuine) {
    return refusal(401, 'The token or the signature is missing or wrong.', { 'www-authenticate': 'Bearer' });
  }

  const githubEvent = /^\w{1,64}$/.exec(String(headers['x-github-event'] ?? ''))?.[0];
  // The database would cut the text at a NUL.
  const payload = body.toString().replaceAll('\0', '\uFFFD');
  const stored = store(agentId, { label: githubEvent ? `GitHub ${githubEvent}` : 'POST', payload });
  return stored.ok ? [202, { id: stored.value }] : refusal(503, stored.problem.cause, { 'retry-after': '60' });
}

/** Null as soon as it is over the limit. The rest is then read and dropped, so that the sender sees the refusal. */
function readBody(request: IncomingMessage): Promise<Buffer | null> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > MAX_WEBHOOK_BYTES) resolve(null);
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on('error', reject).on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_WEBHOOK_BYTES) resolve(null);
      else chunks.push(chunk);
    });
    request.on('end', () => {
      resolve(Buffer.concat(chunks));
    });
  });
}

function refusal(status: number, error: string, headers?: Record<string, string>): Reply {
  return [status, { error }, headers];
}

function send(response: ServerResponse, [status, body, headers]: Reply): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(`${JSON.stringify(body)}\n`);
}
