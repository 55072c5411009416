import { readFile, rm, stat } from 'node:fs/promises';
import { z } from 'zod';
import { formatDuration, LONGEST_TIMER_MS } from '../../../../shared/duration.ts';
import { oneLine } from '../../../../shared/format.ts';
import { fail, type Failure, messageOf, ok, type Result } from '../../../../shared/problem.ts';
import type { ControlChannel } from './control-channel.ts';
import { FILE_CLOCK_SLACK_MS } from './file-clock.ts';

const blockSchema = z.looseObject({ text: z.string().optional() });
const answerSchema = z.object({ content: z.union([z.string(), z.array(blockSchema)]).default([]) });

const MAX_ERROR_LENGTH = 300;
/** The CLI saves a result of more than about 25,000 tokens in a file with a new name, and answers with a notice. */
const SAVED_RESULT = /^Error: result .* Output has been saved to (.+[/\\]tool-results[/\\]mcp-[\w-]+\.\w+)\.\n/;
const REMEDY = "Check the tool's name, its arguments and its server.";

/** Calls an MCP tool with no model, and with no permission check. Gives the text of each block of its result. */
export async function callMcpTool(
  control: ControlChannel,
  { tool, input, timeoutMs }: { tool: string; input: Record<string, unknown>; timeoutMs: number },
): Promise<Result<string[]>> {
  const askedAt = Date.now();
  const late = Promise.withResolvers<Failure>();
  const tooLate = fail('tool-timeout', `No answer in ${formatDuration(timeoutMs)}`, REMEDY);
  const timer = setTimeout(late.resolve, Math.min(timeoutMs, LONGEST_TIMER_MS), tooLate);
  const asked = control.request({ subtype: 'mcp_call', tool, arguments: input }, answerSchema);
  const answer = await Promise.race([asked, late.promise]);
  clearTimeout(timer);
  if (!answer.ok) {
    return fail('tool-failed', oneLine(answer.problem.cause, MAX_ERROR_LENGTH).replace(/\.?$/, '.'), REMEDY);
  }
  const { content } = answer.value;
  const blocks = typeof content === 'string' ? [content] : content.map((block) => block.text ?? JSON.stringify(block));
  const savedAt = SAVED_RESULT.exec(blocks[0] ?? '')?.[1];
  return savedAt === undefined ? ok(blocks) : takeSavedResult(savedAt, askedAt);
}

/** The notice would match no pattern and differ every time, and a gate would leave such a file at each poll. */
async function takeSavedResult(path: string, askedAt: number): Promise<Result<string[]>> {
  try {
    // A server can imitate the notice, so only a file that this call made is touched.
    if ((await stat(path)).mtimeMs < askedAt - FILE_CLOCK_SLACK_MS) throw new Error('it is older than the call');
    const text = await readFile(path, 'utf8');
    await rm(path);
    return ok([text]);
  } catch (error) {
    return fail('tool-failed', `Its long result could not be read from ${path} (${messageOf(error)}).`, REMEDY);
  }
}
