import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { z } from 'zod';
import type { ServerConfig } from '../../../shared/mcp/server-config.ts';
import { parseJson } from '../../../shared/parse-json.ts';
import type { Spawner } from '../process/spawner.ts';
import type { VariableContext } from './expand-variables.ts';

export interface ConnectionContext extends VariableContext {
  spawner: Pick<Spawner, 'spawn' | 'run'>;
}

export interface Connection {
  transport: Transport;
  /** Rejects when a local server exits. */
  lost: Promise<never>;
  stderr: () => string;
  end: () => Promise<void>;
}

/** Enough for a stack trace. */
const STDERR_CHARACTERS = 8000;
/** Claude Code's own limit for the helper. */
const HELPER_TIMEOUT_MS = 10_000;

export async function openConnection(config: ServerConfig, context: ConnectionContext): Promise<Connection> {
  if (config.type === 'stdio') return startLocal(config, context);
  const headers = { ...config.headers, ...(await helperHeaders(config, context)) };
  return {
    transport: remoteTransport(config, headers),
    lost: new Promise(() => undefined),
    stderr: () => '',
    end: () => Promise.resolve(),
  };
}

function startLocal({ command = '', args = [], env }: ServerConfig, context: ConnectionContext): Connection {
  const { folder, spawner } = context;
  const server = spawner.spawn({
    file: command,
    args,
    cwd: folder,
    env: { ...context.env, CLAUDE_PROJECT_DIR: folder, ...env },
  });
  let stderr = '';
  server.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderr += chunk;
    // Whole lines only: a secret that was cut in two would not be recognised.
    if (stderr.length > STDERR_CHARACTERS) stderr = stderr.slice(-STDERR_CHARACTERS).replace(/^.*\n?/, '');
  });
  return {
    // The SDK's client transport would spawn without Tickwork's marker. This one speaks the same over any two streams.
    transport: new StdioServerTransport(server.stdout, server.stdin),
    lost: server.exited.then(({ code, signal, error }) => {
      throw new Error(error ?? (signal === null ? `It exited with code ${String(code)}` : `It was ended by ${signal}`));
    }),
    stderr: () => stderr,
    end: () => {
      server.stdin.end();
      return server.end();
    },
  };
}

function remoteTransport({ type, url = '' }: ServerConfig, headers: Record<string, string>): Transport {
  if (type === 'ws') return new WebSocketClientTransport(new URL(url));
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- servers that speak only SSE are still in use
  if (type === 'sse') return new SSEClientTransport(new URL(url), { requestInit: { headers } });
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
}

async function helperHeaders(
  { headersHelper }: ServerConfig,
  context: ConnectionContext,
): Promise<Record<string, string>> {
  if (headersHelper === undefined) return {};
  const { folder: cwd, env, spawner } = context;
  const { stdout } = await spawner.run({
    file: headersHelper,
    args: [],
    shell: true,
    cwd,
    env,
    timeoutMs: HELPER_TIMEOUT_MS,
  });
  const headers = z.record(z.string(), z.string()).safeParse(parseJson(stdout));
  // The output is not quoted: it may be a token.
  if (!headers.success) throw new Error('Its "headersHelper" did not print a JSON object of headers');
  return headers.data;
}
