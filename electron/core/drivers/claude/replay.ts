import { createReadStream, createWriteStream } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { isRecord } from '../../../../shared/mcp/json-tree.ts';
import { isMcpTool } from '../../../../shared/mcp/tool-name.ts';
import { parseJson } from '../../../../shared/parse-json.ts';
import type { Cut, Excerpt, ToolDefinition } from '../../interfaces/driver.ts';

const lineSchema = z
  .object({ type: z.string().default(''), uuid: z.string().optional(), timestamp: z.string().optional() })
  .catch({ type: '' });
const toolSchema = z.object({
  name: z.string().refine(isMcpTool),
  description: z.string(),
  input_schema: z.record(z.string(), z.unknown()),
});
/** Records of requests and of waiting prompts. They are no part of the conversation. */
const LEFT_OUT = /^(api-request|queue-operation)/;

/**
 * Writes the part of a transcript that came before a prompt. Resumed from that file, a child never opens the original,
 * and a compaction that came later hides nothing from it.
 */
export async function writeExcerpt(source: string, target: string, cut: Cut): Promise<Excerpt> {
  const { length, tools } = await survey(source, cut);
  const excerpt: Excerpt = { resume: null, tools };
  async function* kept(): AsyncGenerator<string> {
    let index = 0;
    for await (const text of linesOf(source)) {
      if (index++ >= length) return;
      const line = parseJson(text);
      const { type } = lineSchema.parse(line);
      if (type === '' || LEFT_OUT.test(type)) continue;
      if (type === 'assistant') excerpt.resume = `${target}.jsonl`;
      yield `${JSON.stringify(line, rewriting(cut.rewrite))}\n`;
    }
  }
  await pipeline(kept, createWriteStream(`${target}.jsonl`, { mode: 0o600 }));
  return excerpt;
}

export async function readToolDefinitions(source: string): Promise<ToolDefinition[]> {
  return (await survey(source, { uuid: null, at: Infinity })).tools;
}

/** Even a child that keeps no transcript has a folder for long results and subagents, named after where it works. */
export async function removeProjectsUnder(projects: string, folder: string): Promise<void> {
  const prefix = `${folder.replaceAll(/[^a-zA-Z\d]/g, '-')}-`;
  for (const name of await readdir(projects).catch(() => []))
    if (name.startsWith(prefix)) await rm(join(projects, name), { recursive: true, force: true });
}

async function survey(
  source: string,
  { uuid, at }: Omit<Cut, 'rewrite'>,
): Promise<{ length: number; tools: ToolDefinition[] }> {
  const tools = new Map<string, ToolDefinition>();
  let [count, byUuid, byTime] = [0, Infinity, Infinity];
  for await (const text of linesOf(source)) {
    const json = parseJson(text);
    const line = lineSchema.parse(json);
    if (line.uuid === uuid) byUuid = Math.min(byUuid, count);
    if (Date.parse(line.timestamp ?? '') >= at) byTime = Math.min(byTime, count);
    // What the model or a tool wrote is not to be taken for a definition.
    if (!['user', 'assistant'].includes(line.type) && text.includes('"input_schema"'))
      for (const tool of toolsIn(json)) tools.set(tool.name, tool);
    count += 1;
  }
  return { length: byUuid < Infinity ? byUuid : byTime, tools: [...tools.values()] };
}

function toolsIn(value: unknown): ToolDefinition[] {
  if (typeof value !== 'object' || value === null) return [];
  if (!('input_schema' in value)) return Object.values(value).flatMap(toolsIn);
  const tool = toolSchema.safeParse(value).data;
  return tool ? [{ name: tool.name, description: tool.description, inputSchema: tool.input_schema }] : [];
}

/** The API refuses a thought that no longer fits its signature. */
function rewriting(rewrite: Cut['rewrite']): (this: unknown, key: string, value: unknown) => unknown {
  return function (_key, value) {
    return typeof value === 'string' && !(isRecord(this) && this.type === 'thinking') ? rewrite(value) : value;
  };
}

async function* linesOf(path: string): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of createReadStream(path, 'utf8')) {
    const lines = (chunk as string).split('\n');
    lines[0] = rest + (lines[0] ?? '');
    rest = lines.pop() ?? '';
    yield* lines;
  }
  yield rest;
}
