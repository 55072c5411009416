import { z } from 'zod';
import { OWN_SERVER } from '../../../shared/mcp/tool-name.ts';
import { OWN_TOOLS, type OwnToolHandlers, type ToolAnswer } from './tools.ts';

export type JsonRpcResponse = { jsonrpc: '2.0'; id: string | number | null } & (
  { result: object } | { error: { code: number; message: string } }
);

const PROTOCOL_VERSION = '2025-06-18';
const INVALID_REQUEST = -32600;
const METHOD_NOT_FOUND = -32601;

const requestSchema = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string(),
  params: z.object({ name: z.string().optional(), arguments: z.unknown().optional() }).default({}),
});

interface Server {
  name: string;
  listTools: () => object[];
  callTool: (name: string, input: unknown) => object;
}

/** The `tickwork` MCP server. */
export function answerOwnTools(message: unknown, handlers: OwnToolHandlers): JsonRpcResponse {
  return answerMcp(message, {
    name: OWN_SERVER,
    listTools,
    callTool: (name, input) => {
      const { text, isError = false } = callTool(name, input, handlers);
      return { content: [{ type: 'text', text }], isError };
    },
  });
}

/**
 * One JSON-RPC message in, one out, with no state. A notification gets an empty result, because the child's transport
 * waits for an answer to everything.
 */
export function answerMcp(message: unknown, server: Server): JsonRpcResponse {
  const request = requestSchema.safeParse(message);
  if (!request.success) return { jsonrpc: '2.0', id: null, error: { code: INVALID_REQUEST, message: 'Not a request' } };
  const { id, method, params } = request.data;
  const answer = (result: object): JsonRpcResponse => ({ jsonrpc: '2.0', id: id ?? null, result });
  if (id === undefined) return answer({});

  switch (method) {
    case 'initialize':
      return answer({
        protocolVersion: PROTOCOL_VERSION,
        capabilities: { tools: {} },
        serverInfo: { name: server.name, version: '1' },
      });
    case 'ping':
      return answer({});
    case 'tools/list':
      return answer({ tools: server.listTools() });
    case 'tools/call':
      return answer(server.callTool(params.name ?? '', params.arguments ?? {}));
    default:
      return { jsonrpc: '2.0', id, error: { code: METHOD_NOT_FOUND, message: `No method ${method}` } };
  }
}

function listTools(): object[] {
  return [...OWN_TOOLS].map(([name, { description, input, readOnly }]) => ({
    name,
    description,
    inputSchema: z.toJSONSchema(input, { io: 'input' }),
    annotations: { readOnlyHint: readOnly },
  }));
}

function callTool(name: string, input: unknown, handlers: OwnToolHandlers): ToolAnswer {
  return OWN_TOOLS.get(name)?.call(input, handlers) ?? { text: `There is no tool ${name}.`, isError: true };
}
