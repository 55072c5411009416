import { z } from 'zod';
import type { ChildMessage } from '../../interfaces/child-messages.ts';
import { assistantEvents, assistantSchema, usageSchema, userMessages } from './wire-content.ts';
import { deferralMessages, readResult } from './wire-result.ts';
import { systemMessages, usageReport } from './wire-system.ts';

const lifecycleSchema = z.object({ command_uuid: z.string(), state: z.string() });
const streamSchema = z.object({
  parent_tool_use_id: z.string().nullish(),
  event: z.object({
    type: z.string(),
    message: z.object({ id: z.string(), usage: usageSchema.catch(0) }).optional(),
    delta: z.object({ text: z.string().optional(), thinking: z.string().optional() }).optional(),
  }),
});

const HEARTBEAT: ChildMessage[] = [{ type: 'heartbeat' }];
/** The CLI's own words, in the shape of a reply. */
const SYNTHETIC_MODEL = '<synthetic>';

/** Turns one child's stdout lines into messages. A line that it cannot read becomes an `unknown` event. */
export class Translator {
  #replyId: string | null = null;
  /** Each subagent's latest, since every block of a reply is a line of its own. */
  readonly #subagentReplyIds = new Map<string, string>();
  #error: string | null = null;
  #model = '';

  translate(line: unknown, text: string): ChildMessage[] {
    const type = typeOf(line);
    const subtype = type === null ? null : (line as { subtype?: unknown }).subtype;
    try {
      const known = type !== null && this.#known(type, subtype, line);
      if (known) return known;
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error;
    }
    const name = [type ?? 'stdout', subtype].filter((part) => typeof part === 'string').join('/');
    return [{ type: 'event', event: { type: 'unknown', name, raw: text } }];
  }

  #known(type: string, subtype: unknown, line: unknown): ChildMessage[] | null {
    switch (type) {
      case 'stream_event':
        return this.#stream(streamSchema.parse(line));
      case 'assistant':
        return this.#assistant(assistantSchema.parse(line));
      case 'user':
        return userMessages(line);
      case 'system':
        return this.#system(subtype, line);
      case 'result': {
        const result = readResult(line, { error: this.#error, model: this.#model });
        this.#error = null;
        return [...deferralMessages(line), result];
      }
      case 'command_lifecycle':
        return lifecycleMessages(lifecycleSchema.parse(line));
      case 'rate_limit_event':
        return [{ type: 'usage', report: usageReport(line) }];
      case 'tool_progress':
        return HEARTBEAT;
      // The new id in `conversation_reset` is not the session's, and `keep_alive` shows no progress.
      case 'conversation_reset':
      case 'keep_alive':
        return [];
      default:
        return null;
    }
  }

  #system(subtype: unknown, line: unknown): ChildMessage[] | null {
    const messages = systemMessages(subtype, line);
    if (messages?.[0]?.type === 'init') this.#model = messages[0].event.model;
    if (messages?.[0]?.type === 'background-tasks' && messages[0].count === 0) this.#subagentReplyIds.clear();
    return messages;
  }

  #stream({ event, parent_tool_use_id: parentId }: z.output<typeof streamSchema>): ChildMessage[] {
    if (parentId) return HEARTBEAT;
    if (event.delta?.text !== undefined) return [{ type: 'delta', kind: 'text', text: event.delta.text }];
    if (event.delta?.thinking !== undefined) return [{ type: 'delta', kind: 'thinking', text: event.delta.thinking }];
    if (event.message !== undefined) return this.#reply(event.message);
    if (event.type === 'content_block_stop') return [{ type: 'block-ended' }];
    return event.type === 'message_stop' ? [{ type: 'reply-ended' }] : HEARTBEAT;
  }

  #assistant(line: z.output<typeof assistantSchema>): ChildMessage[] {
    const isMain = !line.parent_tool_use_id;
    if (line.error && isMain) {
      // The result that follows has the same words.
      this.#error = line.error;
      return HEARTBEAT;
    }
    // After a stall the CLI asks again without streaming, and such a reply has no `message_start`.
    const started = line.message.model === SYNTHETIC_MODEL ? [] : this.#reply(line.message, line.parent_tool_use_id);
    return [...started, ...assistantEvents(line).map((event): ChildMessage => ({ type: 'event', event }))];
  }

  #reply({ id, usage }: { id: string; usage: number }, parentId?: string | null): ChildMessage[] {
    if (parentId) {
      if (id === this.#subagentReplyIds.get(parentId)) return [];
      this.#subagentReplyIds.set(parentId, id);
      return [{ type: 'subagent-replied', parentId }];
    }
    if (id === this.#replyId) return [];
    this.#replyId = id;
    return [{ type: 'reply-started', contextTokens: usage }];
  }
}

/** Read without a schema, since every line needs it. */
export function typeOf(line: unknown): string | null {
  return typeof line === 'object' && line !== null && 'type' in line && typeof line.type === 'string'
    ? line.type
    : null;
}

function lifecycleMessages({ command_uuid: uuid, state }: z.output<typeof lifecycleSchema>): ChildMessage[] {
  if (state === 'started') return [{ type: 'turn-started', uuid }];
  return state === 'queued' ? [] : [{ type: 'turn-closed', uuid, cancelled: state !== 'completed' }];
}
