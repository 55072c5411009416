import type { EventOf } from '../events.ts';
import { isRecord } from '../mcp/json-tree.ts';
import { parseJson } from '../parse-json.ts';

/** Where a message keeps the words that are meant for a person. */
const WORDY_KEYS = ['text', 'content', 'message', 'summary', 'description', 'error'];

/** What Claude Code said in a message of a kind that Tickwork does not know. */
export function describeUnknown({ name, raw }: EventOf<'unknown'>): string {
  if (!raw.trimStart().startsWith('{')) return raw;
  const sent = parseJson(raw);
  const words = isRecord(sent) ? WORDY_KEYS.map((key) => sent[key]) : [];
  return (
    words.find((value): value is string => typeof value === 'string' && value !== '') ??
    `Sent a message that Tickwork does not know (${name})`
  );
}
