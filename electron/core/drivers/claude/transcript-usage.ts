import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { addSpend, NO_SPEND, type Spend, type Tokens, totalTokens } from '../../../../shared/ledger.ts';
import { parseJson } from '../../../../shared/parse-json.ts';
import type { TranscriptUsage } from '../../interfaces/driver.ts';
import { FILE_CLOCK_SLACK_MS } from './file-clock.ts';
import { splitLines } from './lines.ts';
import { findTranscript } from './transcript-files.ts';
import { modelUsageSchema, spendOf } from './wire-result.ts';

const count = z.number().catch(0);
const timedSchema = z.object({ timestamp: z.string().transform((text) => Date.parse(text)) });
/** The session's running total, saved as a process leaves the session and restored when one resumes it. */
const totalSchema = z.object({ type: z.literal('cost-state'), modelUsage: modelUsageSchema });
/** A reply has one such line for each of its blocks, and the last has its final usage. */
const replySchema = timedSchema.extend({
  type: z.literal('assistant'),
  message: z.object({
    id: z.string(),
    usage: z.object({
      input_tokens: count,
      output_tokens: count,
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
    }),
  }),
});

interface Reply {
  at: number;
  tokens: Tokens;
}

interface FileUsage {
  /** By their ids, the old ones too. */
  replies: Map<string, Reply>;
  totalBefore: Spend | null;
  totalAfter: Spend | null;
}

/** What these conversations and their subagents have used since then, by Claude Code's transcripts. */
export async function readUsageSince(projects: string, sessionIds: string[], since: number): Promise<TranscriptUsage> {
  const seen = new Map<string, Reply>();
  let used = NO_SPEND;
  let priced = NO_SPEND;
  let isAllPriced = true;
  for (const sessionId of sessionIds) {
    const transcript = await findTranscript(projects, sessionId);
    if (transcript === null) continue;
    const main = await readFileUsage(transcript.path, since);
    const saved = savedSpend(main, since, seen);
    const files = [main];
    for (const path of await subagentFiles(transcript.path, since)) files.push(await readFileUsage(path, since));

    let replied = NO_SPEND;
    for (const [id, reply] of files.flatMap(({ replies }) => [...replies])) {
      if (reply.at < since || seen.has(id)) continue;
      seen.set(id, reply);
      replied = addSpend(replied, { costUsd: 0, tokens: reply.tokens });
    }
    // The saved total also has the calls that leave no reply, such as those of a compaction.
    const isCovered = totalTokens(saved.tokens) >= totalTokens(replied.tokens);
    used = addSpend(used, isCovered ? saved : replied);
    isAllPriced &&= isCovered;
    priced = addSpend(priced, main.totalAfter ?? main.totalBefore ?? NO_SPEND);
  }
  const repliedAt = seen.values().reduce<number | null>((latest, { at }) => Math.max(latest ?? at, at), null);
  return { tokens: used.tokens, costUsd: isAllPriced ? used.costUsd : null, priced, repliedAt };
}

/** Nothing for a copy of a conversation, whose total starts at its original's without saying what that was. */
function savedSpend({ replies, totalBefore, totalAfter }: FileUsage, since: number, seen: Map<string, Reply>): Spend {
  const isCopy = replies.entries().some(([id, { at }]) => seen.has(id) || (at < since && totalBefore === null));
  return totalAfter === null || isCopy ? NO_SPEND : addSpend(totalAfter, totalBefore ?? NO_SPEND, -1);
}

async function subagentFiles(transcriptPath: string, since: number): Promise<string[]> {
  const folder = join(transcriptPath.replace(/\.jsonl$/, ''), 'subagents');
  const paths: string[] = [];
  for (const name of await readdir(folder, { recursive: true }).catch(() => [])) {
    const path = join(folder, name);
    if (name.endsWith('.jsonl') && (await stat(path)).mtimeMs >= since - FILE_CLOCK_SLACK_MS) paths.push(path);
  }
  return paths;
}

async function readFileUsage(path: string, since: number): Promise<FileUsage> {
  const usage: FileUsage = { replies: new Map(), totalBefore: null, totalAfter: null };
  // A saved total has no time of its own.
  let isAfter = false;
  const line = (text: string): void => {
    const json = parseJson(text);
    isAfter ||= (timedSchema.safeParse(json).data?.timestamp ?? 0) >= since;
    const total = totalSchema.safeParse(json).data;
    if (total) usage[isAfter ? 'totalAfter' : 'totalBefore'] = spendOf(total.modelUsage);
    const reply = replySchema.safeParse(json).data;
    if (reply) usage.replies.set(reply.message.id, { at: reply.timestamp, tokens: tokensOf(reply.message.usage) });
  };
  const lines = splitLines({ line, tooLong: () => undefined });
  for await (const chunk of createReadStream(path)) lines.write(chunk as Buffer);
  lines.end();
  return usage;
}

function tokensOf(usage: z.output<typeof replySchema>['message']['usage']): Tokens {
  return {
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
  };
}
