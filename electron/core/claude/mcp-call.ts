import { z } from 'zod';
import { formatDuration } from '../../../shared/duration.ts';
import { oneLine } from '../../../shared/format.ts';
import { fail, type Failure, ok, type Result } from '../../../shared/problem.ts';
import type { ControlChannel } from './control-channel.ts';

const blockSchema = z.looseObject({ text: z.string().optional() });
const answerSchema = z.object({ content: z.union([z.string(), z.array(blockSchema)]).default([]) });

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const MAX_ERROR_LENGTH = 300;
const REMEDY = "Check the tool's name, its arguments and its server.";

/** Calls an MCP tool with no model, and with no permission check. Gives the text of each block of its result. */
export async function callMcpTool(
  control: ControlChannel,
  { tool, input, timeoutMs }: { tool: string; input: Record<string, unknown>; timeoutMs: number },
): Promise<Result<string[]>> {
  const late = Promise.withResolvers<Failure>();
  const timer = setTimeout(late.resolve, Math.min(timeoutMs, LONGEST_TIMER_MS), {
    ...fail('tool-timeout', `No answer in ${formatDuration(timeoutMs)}`, REMEDY),
  });
  const asked = control.request({ subtype: 'mcp_call', tool, arguments: input }, answerSchema);
  const answer = await Promise.race([asked, late.promise]);
  clearTimeout(timer);
  if (!answer.ok) {
    return fail('tool-failed', oneLine(answer.problem.cause, MAX_ERROR_LENGTH).replace(/\.?$/, '.'), REMEDY);
  }
  const { content } = answer.value;
  return ok(typeof content === 'string' ? [content] : content.map((block) => block.text ?? JSON.stringify(block)));
}
