import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { parseJson } from '../../../shared/parse-json.ts';
import { CHANNEL_KINDS } from '../../../shared/phone.ts';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { readTextFile } from '../files/read-text-file.ts';

const channelSchema = z.object({
  name: z.string(),
  kind: z.enum(CHANNEL_KINDS),
  url: z.url(),
  token: z.string().nullable(),
  details: z.boolean().default(false),
  report: z.string().nullable().default(null),
  /** No report is due for a time before this. */
  reportedAt: z.number().default(0),
  lastSentAt: z.number().nullable().default(null),
  /** Why the latest message did not go out. */
  problem: z.object({ code: z.string(), cause: z.string(), remedy: z.string() }).nullable().default(null),
  // The rest is Telegram's.
  bot: z.string().default(''),
  chat: z.object({ id: z.number(), name: z.string() }).nullable().default(null),
  pairing: z.object({ code: z.string(), until: z.number() }).nullable().default(null),
  /** The messages whose buttons answer a request. */
  cards: z.array(z.object({ approvalId: z.string(), messageId: z.number() })).default([]),
});
const fileSchema = z.object({ channels: z.array(channelSchema) });

export type Channel = z.output<typeof channelSchema>;

export function newChannel(fields: z.input<typeof channelSchema>): Channel {
  return channelSchema.parse(fields);
}

/** A file of its own, so that no copy of the database holds a token. */
export function channelFile(dataFolder: string): string {
  return path.join(dataFolder, 'alerts.json');
}

export function readChannels(file: string): Result<Channel[]> {
  const text = readTextFile(file);
  if (!text.ok) return text;
  if (text.value === null) return ok([]);
  const { data } = fileSchema.safeParse(parseJson(text.value.trim()));
  if (data) return ok(data.channels);
  const remedy = 'Delete it, restart Tickwork, and add the channels again.';
  return fail('alerts-damaged', `${file} is damaged, so no alert goes out.`, remedy);
}

export function writeChannels(file: string, channels: Channel[]): Result<null> {
  try {
    writeFileAtomic.sync(file, JSON.stringify({ channels }, null, 2), { mode: 0o600 });
    return ok(null);
  } catch (error) {
    return fail('alerts-unsaved', `${file} cannot be saved (${messageOf(error)}).`, 'Free some space, and try again.');
  }
}
