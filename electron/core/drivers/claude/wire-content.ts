import { z } from 'zod';
import type { EventBody, EventOf } from '../../../../shared/events.ts';
import type { ChildMessage } from '../../interfaces/child-messages.ts';

const blockSchema = z.looseObject({ type: z.string() });
const contentSchema = z.union([z.string().transform((text) => [{ type: 'text', text }]), z.array(blockSchema)]);

export const usageSchema = z
  .object({
    input_tokens: z.number().catch(0),
    cache_read_input_tokens: z.number().catch(0),
    cache_creation_input_tokens: z.number().catch(0),
  })
  .transform((usage) => usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens);

export const assistantSchema = z.object({
  message: z.object({ id: z.string(), model: z.string(), content: z.array(blockSchema), usage: usageSchema.catch(0) }),
  parent_tool_use_id: z.string().nullish(),
  error: z.string().nullish(),
  tool_use_meta: z
    .array(z.object({ id: z.string(), server_display_name: z.string(), tool_name: z.string() }))
    .catch([]),
});

const userSchema = z.object({
  message: z.object({ content: contentSchema }),
  parent_tool_use_id: z.string().nullish(),
  tool_use_result: z.unknown().optional(),
  tool_result_meta: z.array(z.object({ id: z.string(), refused_by: z.string().nullish() })).catch([]),
});

const toolUseSchema = z.object({
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()).catch({}),
});
const toolResultSchema = z.object({
  tool_use_id: z.string(),
  is_error: z.boolean().catch(false),
  content: contentSchema.catch([]),
});
const imageSchema = z.object({ source: z.object({ media_type: z.string(), data: z.string() }) });
const fileChangeSchema = z.object({
  filePath: z.string(),
  type: z.string().optional(),
  content: z.string().optional(),
  structuredPatch: z.array(z.object({ oldStart: z.number(), newStart: z.number(), lines: z.array(z.string()) })),
});

type Block = z.output<typeof blockSchema>;

export function assistantEvents(line: z.output<typeof assistantSchema>): EventBody[] {
  const from = line.parent_tool_use_id ? { parentId: line.parent_tool_use_id } : {};
  return line.message.content.flatMap((block): EventBody[] => {
    switch (block.type) {
      case 'text':
      case 'thinking': {
        const text = z.string().parse(block[block.type]);
        return text === '' ? [] : [{ type: block.type, text, ...from }];
      }
      case 'redacted_thinking':
        return [];
      case 'tool_use': {
        const { id, name, input } = toolUseSchema.parse(block);
        const meta = line.tool_use_meta.find((each) => each.id === id);
        const mcp = meta ? { mcp: { server: meta.server_display_name, name: meta.tool_name } } : {};
        return [{ type: 'tool-call', id, tool: name, ...mcp, input, ...from }];
      }
      default:
        return [{ type: 'unknown', name: `assistant/${block.type}`, raw: JSON.stringify(block) }];
    }
  });
}

/** A `user` line also carries echoes and the CLI's notes to the model, which are not the agent's doing. */
export function userMessages(line: unknown): ChildMessage[] {
  const user = userSchema.parse(line);
  return toolResults(user).flatMap((event): ChildMessage[] => {
    const wasRefused = user.tool_result_meta.some(({ id, refused_by: refuser }) => id === event.id && refuser);
    const result: ChildMessage = { type: 'event', event };
    return wasRefused ? [{ type: 'call-refused', id: event.id, reason: event.text }, result] : [result];
  });
}

function toolResults(user: z.output<typeof userSchema>): EventOf<'tool-result'>[] {
  const { message, parent_tool_use_id: parentId, tool_use_result: details } = user;
  return message.content
    .filter((block) => block.type === 'tool_result')
    .map((block): EventOf<'tool-result'> => {
      const { tool_use_id: id, is_error: isError, content } = toolResultSchema.parse(block);
      const images = content.flatMap((part) => imageSchema.safeParse(part).data?.source ?? []);
      const text = content.flatMap(textOf).join('\n');
      return {
        type: 'tool-result',
        id,
        isError,
        text: isError ? text.replace(/<\/?tool_use_error>/g, '') : text,
        ...(images.length > 0 && {
          images: images.map((image) => ({ mediaType: image.media_type, base64: image.data })),
        }),
        ...editOf(details),
        ...(parentId ? { parentId } : {}),
      };
    });
}

function textOf(block: Block): string[] {
  if (block.type === 'image') return [];
  return [typeof block.text === 'string' ? block.text : JSON.stringify(block)];
}

function editOf(details: unknown): Pick<EventOf<'tool-result'>, 'edit'> {
  if (typeof details !== 'object' || details === null || !('structuredPatch' in details)) return {};
  const change = fileChangeSchema.safeParse(details).data;
  if (change === undefined) return {};
  const { filePath: path, structuredPatch: hunks, content } = change;
  if (change.type !== 'create' || content === undefined) return { edit: { path, hunks } };
  const lines = content.replace(/\n$/, '').split('\n');
  return { edit: { path, hunks: [{ oldStart: 0, newStart: 1, lines: lines.map((text) => `+${text}`) }] } };
}
