import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';

/** One request to the scripted model, with the views that a script decides on. */
export interface ModelRequest {
  model: string;
  sessionId: string | null;
  isSubagent: boolean;
  isStreaming: boolean;
  messages: Message[];
  /** The system prompt. */
  system: string;
  /** The whole history as text: prompts, reminders, replies, tool inputs and tool results. */
  text: string;
  /** The prompts in the history, oldest first, without what the CLI adds around them. */
  prompts: string[];
  /** The last of `prompts`. */
  prompt: string;
  /** The results since `prompt`, oldest first. */
  toolResults: ToolResult[];
  /** The tools whose definitions were sent. The CLI defers MCP tools by default, but runs them when called. */
  toolNames: string[];
  /** Those definitions. */
  tools: object[];
  headers: IncomingHttpHeaders;
  bodyBytes: number;
  /** Aborts when the CLI hangs up or the model closes. */
  signal: AbortSignal;
}

export interface ToolResult {
  name: string;
  input: Record<string, unknown>;
  text: string;
  isError: boolean;
}

const textBlocks = z.union([z.string(), z.array(z.looseObject({ text: z.string().optional() }))]);

const blockSchema = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
  tool_use_id: z.string().optional(),
  content: textBlocks.optional(),
  is_error: z.boolean().optional(),
});

const messageSchema = z.object({
  role: z.string(),
  content: z.union([z.string().transform((text): Block[] => [{ type: 'text', text }]), z.array(blockSchema)]),
});

const bodySchema = z.object({
  model: z.string(),
  stream: z.boolean().default(false),
  system: textBlocks.default(''),
  messages: z.array(messageSchema),
  tools: z.array(z.looseObject({ name: z.string() })).default([]),
});

type Block = z.infer<typeof blockSchema>;
type Message = z.infer<typeof messageSchema>;

// Text that the CLI sends in the user's name.
const ADDED_BY_CLI = /^\s*(<system-reminder>|<local-command-|<command-(name|message)>|\[Request interrupted)/;

export function readModelRequest(body: string, headers: IncomingHttpHeaders, signal: AbortSignal): ModelRequest {
  const { model, stream, system, messages, tools } = bodySchema.parse(JSON.parse(body));
  const blocks = messages.flatMap(({ content }) => content);
  const userBlocks = messages.filter(({ role }) => role === 'user').flatMap(({ content }) => content);
  const prompts = userBlocks.filter(isPrompt).map((block) => textOf(block).trimEnd());
  const sincePrompt = userBlocks.slice(userBlocks.findLastIndex(isPrompt) + 1);
  const sessionId = headers['x-claude-code-session-id'];
  return {
    model,
    sessionId: typeof sessionId === 'string' ? sessionId : null,
    isSubagent: 'x-claude-code-agent-id' in headers,
    isStreaming: stream,
    messages,
    system: joinText(system),
    text: blocks.map(textOf).join('\n'),
    prompts,
    prompt: prompts.at(-1) ?? '',
    toolResults: sincePrompt.filter(({ type }) => type === 'tool_result').map((result) => withCall(result, blocks)),
    toolNames: tools.map(({ name }) => name),
    tools,
    headers,
    bodyBytes: Buffer.byteLength(body),
    signal,
  };
}

function isPrompt(block: Block): boolean {
  return block.type === 'text' && !ADDED_BY_CLI.test(textOf(block));
}

function withCall(result: Block, blocks: Block[]): ToolResult {
  const call = blocks.find(({ id }) => id === result.tool_use_id);
  return { name: call?.name ?? '', input: call?.input ?? {}, text: textOf(result), isError: result.is_error ?? false };
}

function textOf(block: Block): string {
  if (block.type === 'tool_use') return `${block.name ?? ''} ${JSON.stringify(block.input)}`;
  return block.text ?? joinText(block.content ?? '');
}

function joinText(content: z.infer<typeof textBlocks>): string {
  return typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('\n');
}
