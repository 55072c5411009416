import { z } from 'zod';
import { parseJson } from '../../../../shared/parse-json.ts';
import { findTranscript, readEnds } from './transcript-files.ts';
import { usageSchema } from './wire-content.ts';

const replySchema = z
  .object({
    type: z.literal('assistant'),
    isSidechain: z.literal(false),
    // The CLI's own words have the shape of a reply, and no tokens.
    message: z.object({ usage: usageSchema.refine((tokens) => tokens > 0) }),
  })
  .transform(({ message }) => message.usage);
const compactionSchema = z
  .object({ compactMetadata: z.object({ postTokens: z.number() }) })
  .transform(({ compactMetadata }) => compactMetadata.postTokens);
const sizeSchema = z.union([replySchema, compactionSchema]);

/** As of its last reply or compaction. Null where the transcript is gone, or has neither. */
export async function readContextTokens(projects: string, sessionId: string): Promise<number | null> {
  const transcript = await findTranscript(projects, sessionId);
  const lines = transcript === null ? [] : await readEnds(transcript.path);
  for (const line of lines.toReversed()) {
    const tokens = sizeSchema.safeParse(parseJson(line)).data;
    if (tokens !== undefined) return tokens;
  }
  return null;
}
