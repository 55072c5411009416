import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { type ServerConfig, serverConfigSchema } from '../../../shared/mcp/server-config.ts';
import { mcpToolName } from '../../../shared/mcp/tool-name.ts';
import { messageOf, type Problem } from '../../../shared/problem.ts';
import type { ListedTool, ServerTest } from '../../../shared/scope/overview.ts';
import { needsSignIn } from './server-problems.ts';
import { type Connection, type ConnectionContext, openConnection } from './test-connection.ts';

/** Claude Code gives a server about this long too. */
const TEST_TIMEOUT_MS = 30_000;
const UNAUTHORISED = 401;

/** Connects to a copy of the server, lists its tools and leaves nothing running. `entry` comes from `loadServers`. */
export async function testServer(
  name: string,
  entry: Record<string, unknown>,
  context: ConnectionContext & { timeoutMs?: number },
): Promise<ServerTest> {
  const { timeoutMs = TEST_TIMEOUT_MS } = context;
  const config = serverConfigSchema.parse(entry);
  const client = new Client({ name: 'tickwork', version: '1' });
  let connection: Connection | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    connection = await openConnection(config, context);
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(reject, timeoutMs, new Error(`It did not answer in ${timeoutMs / 1000} s`));
    });
    const tools = await Promise.race([listTools(client, connection), connection.lost, late]);
    const info = client.getServerVersion();
    return {
      passed: true,
      tools: tools.map((tool) => describeTool(name, tool)),
      serverInfo: info ? `${info.name} ${info.version}` : null,
    };
  } catch (error) {
    const problem = explainFailure(name, config, error);
    return {
      passed: false,
      problem,
      stderr: connection?.stderr() ?? '',
    };
  } finally {
    clearTimeout(timer);
    await client.close();
    await connection?.end();
  }
}

async function listTools(client: Client, { transport }: Connection): Promise<Tool[]> {
  await client.connect(transport);
  if (!client.getServerCapabilities()?.tools) return [];
  const tools: Tool[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.listTools({ cursor });
    tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  return tools;
}

function describeTool(server: string, { name, description, annotations }: Tool): ListedTool {
  return {
    name: mcpToolName(server, name),
    label: name,
    description: description ?? null,
    hint: annotations?.readOnlyHint ? 'read-only' : annotations?.destructiveHint ? 'destructive' : null,
  };
}

function explainFailure(name: string, config: ServerConfig, error: unknown): Problem {
  if (error instanceof Error && 'code' in error && error.code === UNAUTHORISED) {
    const sentCredentials = Object.keys(config.headers ?? {}).some((header) => /^authorization$/i.test(header));
    if (!sentCredentials) return needsSignIn(name);
    const cause = `The server ${name} refused the credentials in its headers (HTTP 401).`;
    return { code: 'server-refused', cause, remedy: 'Check the token, and that it has not expired.' };
  }
  // Node's fetch says only "fetch failed", and keeps the reason in `cause`.
  const reason = error instanceof Error && error.cause !== undefined ? `: ${messageOf(error.cause)}` : '';
  return {
    code: 'server-test-failed',
    cause: `The server ${name} failed: ${(messageOf(error) + reason).replace(/\.$/, '')}.`,
    remedy:
      config.type === 'stdio'
        ? 'Check its command, arguments and env against its output.'
        : 'Check its URL and type, and that it is running.',
  };
}
