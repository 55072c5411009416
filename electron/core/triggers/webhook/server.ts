import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { fail, messageOf, ok, type Result } from '../../../../shared/problem.ts';
import { MAX_WEBHOOK_MB, MAX_WEBHOOK_REQUESTS_PER_SECOND } from '../../../../shared/triggers/limits.ts';
import { agentIdAt, WEBHOOK_HOST } from './address.ts';
import { createBodyReader, type ReadBody } from './body.ts';
import { type Delivery, isPing, readDelivery } from './delivery.ts';
import { claimsSignature, hasBearer, hasSignature, isFromThisComputer } from './guards.ts';
import { createRateLimit } from './rate-limit.ts';

export interface WebhookReceiver {
  /** Null when no such agent has a webhook. */
  tokenOf: (agentId: number) => string | null;
  /** Returns the event's id once it is committed, or null for a delivery that has come before. */
  store: (agentId: number, delivery: Delivery) => Result<number | null>;
}

export interface WebhookServer {
  close(): Promise<void>;
}

type Reply = [status: number, body: object, headers?: Record<string, string>];

/** The sender is on this computer, so a request that takes longer has stalled. */
const REQUEST_TIMEOUT_MS = 30_000;
/** Each costs memory before its sender has proved anything. */
const MAX_CONNECTIONS = 2000;

export async function serveWebhooks(port: number, receiver: WebhookReceiver): Promise<Result<WebhookServer>> {
  const admit = createRateLimit(MAX_WEBHOOK_REQUESTS_PER_SECOND);
  const readBody = createBodyReader();
  // An import would read every export, and so load Node's whole fetch client at each launch.
  const { createServer } = process.getBuiltinModule('node:http');
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, (request, response) => {
    void answer(request, receiver, admit, readBody)
      .catch((error: unknown) => refusal(500, messageOf(error)))
      .then((reply) => {
        send(response, reply);
      });
  });
  server.maxConnections = MAX_CONNECTIONS;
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
  readBody: ReadBody,
): Promise<Reply> {
  const { headers } = request;
  if (!isFromThisComputer(headers)) return refusal(403, 'The Host or the Origin is not this address.');
  const agentId = agentIdAt(request.url ?? '');
  if (agentId === null || tokenOf(agentId) === null) return refusal(404, 'No agent has a webhook at this URL.');
  if (request.method !== 'POST') return refusal(405, 'Use POST.', { allow: 'POST' });

  const carriesToken = (): boolean => {
    const token = tokenOf(agentId);
    return token !== null && hasBearer(headers, token);
  };
  // With neither, no body could make it genuine.
  const body = carriesToken() || claimsSignature(headers) ? await readBody(request) : Buffer.alloc(0);
  if (body === 'too-large') return refusal(413, `The body is over ${String(MAX_WEBHOOK_MB)} MB.`);
  if (body === 'crowded-out')
    return refusal(503, 'Too many large bodies are arriving at once.', { 'retry-after': '1' });
  // The token may have been replaced while the body came.
  const token = tokenOf(agentId);
  const isGenuine = carriesToken() || (token !== null && hasSignature(headers, body, token));
  // Counted apart, so that a sender with a stale token cannot crowd out the real one.
  if (!admit(`${String(agentId)} ${String(isGenuine)}`)) {
    const limit = String(MAX_WEBHOOK_REQUESTS_PER_SECOND);
    return refusal(429, `More than ${limit} requests in a second.`, { 'retry-after': '1' });
  }
  if (!isGenuine) {
    return refusal(401, 'The token or the signature is missing or wrong.', { 'www-authenticate': 'Bearer' });
  }

  if (isPing(headers)) return [200, { ignored: 'A ping wakes nobody.' }];
  const stored = store(agentId, readDelivery(headers, body));
  if (!stored.ok) return refusal(503, stored.problem.cause, { 'retry-after': '60' });
  return stored.value === null ? [200, { ignored: 'This delivery has come before.' }] : [202, { id: stored.value }];
}

function refusal(status: number, error: string, headers?: Record<string, string>): Reply {
  return [status, { error }, headers];
}

function send(response: ServerResponse, [status, body, headers]: Reply): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(`${JSON.stringify(body)}\n`);
}
