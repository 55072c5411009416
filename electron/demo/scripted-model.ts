import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { messageOf } from '../../shared/problem.ts';
import { estimateTokens, toWireMessage, usageOf, type ErrorReply, type Reply, type Usage } from './model-reply.ts';
import { readModelRequest, type ModelRequest } from './model-request.ts';
import { released, streamMessage } from './model-stream.ts';

export type Script = (request: ModelRequest) => Reply | Promise<Reply>;

export interface ScriptedModel {
  /** For ANTHROPIC_BASE_URL. */
  url: string;
  /** May be replaced at any time. */
  script: Script;
  /** Every request that reached the script, in order of arrival. */
  requests: ModelRequest[];
  /** The model's own count, over the replies that it sent to the end. */
  usage: Usage & { replies: number };
  close: () => Promise<void>;
}

interface Options {
  /** A given port brings a closed model back at the same address. */
  port?: number;
  /** Each request holds a whole history, so a long run turns this off. */
  keepRequests?: boolean;
}

/** A Messages API on 127.0.0.1 whose replies come from `script`. The real CLI runs whole turns against it. */
export async function startScriptedModel(
  script: Script,
  { port = 0, keepRequests = true }: Options = {},
): Promise<ScriptedModel> {
  const server = createServer((incoming, response) => {
    route(incoming, response, model, keepRequests).catch((error: unknown) => {
      // 400, because the CLI would retry a 500 for minutes and hide the faulty script.
      if (response.headersSent) response.destroy();
      else sendError(response, { status: 400, error: { type: 'invalid_request_error', message: messageOf(error) } });
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const model: ScriptedModel = {
    url: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}`,
    script,
    requests: [],
    usage: { replies: 0, inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheCreationTokens: 0 },
    close: async () => {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
  return model;
}

async function route(
  incoming: IncomingMessage,
  response: ServerResponse,
  model: ScriptedModel,
  keepRequests: boolean,
): Promise<void> {
  const hangUp = new AbortController();
  response.once('close', () => {
    hangUp.abort();
  });
  const body = await readText(incoming);
  const path = incoming.url?.split('?')[0];
  if (incoming.method === 'HEAD') {
    response.end();
  } else if (path === '/v1/messages/count_tokens') {
    sendJson(response, 200, JSON.stringify({ input_tokens: estimateTokens(body) }));
  } else if (path === '/v1/messages') {
    const request = readModelRequest(body, incoming.headers, hangUp.signal);
    if (keepRequests) model.requests.push(request);
    await answer(request, response, model);
  } else {
    sendError(response, { status: 404, error: { type: 'not_found_error', message: 'Not found' } });
  }
}

async function answer(request: ModelRequest, response: ServerResponse, model: ScriptedModel): Promise<void> {
  const scripted = await model.script(request);
  const reply = typeof scripted === 'string' ? { text: scripted } : scripted;
  if ('status' in reply) {
    sendError(response, reply);
    return;
  }
  const usage = usageOf(reply, request);
  const message = toWireMessage(reply, request, usage);
  if (request.isStreaming) {
    if (await streamMessage(response, message, reply, request.signal)) count(model.usage, usage);
    return;
  }
  if (reply.stall !== undefined) await released(reply.stall, request.signal);
  if (reply.cut === true || request.signal.aborted) {
    response.destroy();
    return;
  }
  sendJson(response, 200, JSON.stringify(message), reply.headers);
  count(model.usage, usage);
}

function count(total: ScriptedModel['usage'], usage: Usage): void {
  total.replies += 1;
  total.inputTokens += usage.inputTokens;
  total.outputTokens += usage.outputTokens;
  total.cacheReadTokens += usage.cacheReadTokens;
  total.cacheCreationTokens += usage.cacheCreationTokens;
}

function sendError(response: ServerResponse, reply: ErrorReply): void {
  const { status, error = { type: 'api_error', message: 'Scripted error' }, body, headers } = reply;
  sendJson(response, status, body ?? JSON.stringify({ type: 'error', error }), headers);
}

function sendJson(response: ServerResponse, status: number, body: string, headers?: Record<string, string>): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body);
}
