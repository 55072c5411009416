// A stdio MCP server for the inbox in the folder that its argument names.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { openInbox } from './inbox.ts';

const folder = process.argv[2];
if (folder === undefined) throw new Error('Usage: inbox-server FOLDER');
const inbox = openInbox(folder);
const server = new McpServer({ name: 'inbox', version: '1.0.0' });
const messageId = z.string().describe('An id from list_dms');

server.registerTool(
  'list_dms',
  { description: 'List the direct messages that have no answer yet.', annotations: { readOnlyHint: true } },
  () => asJson(inbox.unanswered().map(({ id, from }) => ({ id, from }))),
);

server.registerTool(
  'read_dm',
  { description: 'Read one direct message.', inputSchema: { id: messageId }, annotations: { readOnlyHint: true } },
  ({ id }) => {
    const message = inbox.received().find((received) => received.id === id);
    return message ? asJson(message) : unknownMessage(id);
  },
);

server.registerTool(
  'send_dm',
  { description: 'Answer a direct message.', inputSchema: { id: messageId, text: z.string() } },
  ({ id, text }) => {
    const message = inbox.received().find((received) => received.id === id);
    if (!message) return unknownMessage(id);
    inbox.send({ id, text });
    return asJson({ sent: true, to: message.from });
  },
);

inbox.noteServerStart();
await server.connect(new StdioServerTransport());

function asJson(value: unknown): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }] };
}

function unknownMessage(id: string): CallToolResult {
  return { isError: true, content: [{ type: 'text', text: `There is no message ${id}.` }] };
}
