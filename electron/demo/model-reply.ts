import { randomUUID } from 'node:crypto';
import type { ModelRequest } from './model-request.ts';

/** What a script answers. A bare string is short for `{ text }`. */
export type Reply = string | MessageReply | ErrorReply;

export interface MessageReply {
  thinking?: string;
  text?: string;
  /** Several are parallel calls. */
  toolCalls?: ToolCall[];
  /** What is left out is estimated from the size of the request and the reply. */
  usage?: Partial<Usage>;
  headers?: Record<string, string>;
  /** Streams the text a word at a time, with this wait after each. */
  chunkDelayMs?: number;
  /** Falls silent after the first word: until the promise settles, or with `true` until the CLI hangs up. */
  stall?: Promise<unknown> | true;
  /** Drops the connection after the first word. */
  cut?: boolean;
}

export interface ErrorReply {
  status: number;
  /** Becomes the API's error envelope. */
  error?: { type: string; message: string };
  /** Sent as it is, in place of the envelope. */
  body?: string;
  headers?: Record<string, string>;
}

export interface ToolCall {
  name: string;
  input?: Record<string, unknown>;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheCreationTokens: number;
}

export type ContentBlock =
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: Record<string, unknown> };

/** A whole reply in the Messages API's own form. */
export interface WireMessage {
  id: string;
  type: 'message';
  role: 'assistant';
  model: string;
  content: ContentBlock[];
  stop_reason: 'tool_use' | 'end_turn';
  stop_sequence: null;
  usage: Record<string, number>;
}

const BYTES_PER_TOKEN = 4;

export function toWireMessage(reply: MessageReply, request: ModelRequest, usage: Usage): WireMessage {
  const { thinking, text, toolCalls = [] } = reply;
  const content: ContentBlock[] = [];
  if (thinking !== undefined) content.push({ type: 'thinking', thinking, signature: 'scripted' });
  if (text !== undefined) content.push({ type: 'text', text });
  for (const { name, input = {} } of toolCalls) content.push({ type: 'tool_use', id: newId('toolu'), name, input });
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: request.model,
    content,
    stop_reason: toolCalls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: {
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      cache_read_input_tokens: usage.cacheReadTokens,
      cache_creation_input_tokens: usage.cacheCreationTokens,
    },
  };
}

export function usageOf({ thinking, text, toolCalls, usage }: MessageReply, request: ModelRequest): Usage {
  return {
    inputTokens: estimateTokens(request.text),
    outputTokens: estimateTokens(JSON.stringify([thinking, text, toolCalls])),
    cacheReadTokens: 0,
    cacheCreationTokens: 0,
    ...usage,
  };
}

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** The headers in which a subscription reports its five-hour window. The CLI reads them only with a login. */
export function usageWindowHeaders(utilization: number, resetsAtMs: number): Record<string, string> {
  const resetsAt = String(Math.ceil(resetsAtMs / 1000));
  return {
    'anthropic-ratelimit-unified-status': utilization >= 1 ? 'rejected' : 'allowed',
    'anthropic-ratelimit-unified-reset': resetsAt,
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-5h-utilization': String(utilization),
    'anthropic-ratelimit-unified-5h-reset': resetsAt,
  };
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}
