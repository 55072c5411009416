import { dirname, relative } from 'node:path';
import { z } from 'zod';
import type { OwnFolders } from '../../../../shared/scope/own-folders.ts';

/** Below a session's id. A tool's result that merely looks like the CLI's must not open any folder that it likes. */
const TASK_OUTPUT = /[/\\][\da-f-]{36}[/\\]tasks[/\\][\w-]+\.output$/;

const initSchema = z.object({ subtype: z.literal('init'), memory_paths: z.object({ auto: z.string() }) });
const taskEndSchema = z.object({ subtype: z.literal('task_notification'), output_file: z.string() });
const commandStartSchema = z.object({
  tool_use_result: z.object({ backgroundTaskId: z.string() }),
  message: z.object({ content: z.array(z.object({ content: z.string() })) }),
});
const subagentStartSchema = z.object({ tool_use_result: z.object({ agentId: z.string(), outputFile: z.string() }) });

/** Learns from one child's output where it keeps the agent's files. The places differ by system and by setting. */
export class OwnFolderWatch {
  readonly #taskFolders = new Set<string>();
  #autoMemory: string | null = null;

  see(line: unknown): void {
    this.#autoMemory = initSchema.safeParse(line).data?.memory_paths.auto ?? this.#autoMemory;
    const output = taskOutputIn(line);
    if (output !== undefined && TASK_OUTPUT.test(output)) this.#taskFolders.add(dirname(output));
  }

  /** For the conversation with this transcript. */
  folders(transcript: string | undefined): OwnFolders {
    if (!transcript?.endsWith('.jsonl')) return { output: [], autoMemory: [] };
    // Long results and subagents' transcripts are in a folder that is named as the transcript is.
    const output = [transcript.slice(0, -'.jsonl'.length), ...this.#taskFolders];
    // A setting can name any folder as the memory. Only the usual one, among the projects, is surely no more than that.
    const projects = dirname(dirname(transcript));
    const isUsual = this.#autoMemory !== null && /^[\w-]+[/\\]memory$/.test(relative(projects, this.#autoMemory));
    return { output, autoMemory: this.#autoMemory !== null && isUsual ? [this.#autoMemory] : [] };
  }
}

function taskOutputIn(line: unknown): string | undefined {
  const command = commandStartSchema.safeParse(line).data;
  if (command === undefined)
    return (
      taskEndSchema.safeParse(line).data?.output_file ??
      subagentStartSchema.safeParse(line).data?.tool_use_result.outputFile
    );
  // Only its text has the path. What the command itself has printed comes first, so the last one is the CLI's.
  const paths = command.message.content[0]?.content.matchAll(/Output is being written to: (.+?\.output)/g) ?? [];
  const path = [...paths].at(-1)?.[1];
  return path?.endsWith(`${command.tool_use_result.backgroundTaskId}.output`) ? path : undefined;
}
