import type { EventBody, EventOf } from '../../../../shared/events.ts';
import { isEnvFile, maskHunks, maskLines } from '../../files/private-file.ts';

const CONTENT_FIELDS = new Set(['content', 'old_string', 'new_string']);
const NUMBERED_LINE = /^(\s*\d+[\t→])(.*)$/gm;

/** Gives the function that takes each event, and leaves out what a file tool read from a private file or wrote to it. */
export function privateMasker(isPrivate: (path: string) => boolean): (event: EventBody) => EventBody {
  const running = new Set<string>();
  return (event) => {
    if (event.type === 'tool-result') {
      // When its call came, the snapshot that knows the file may not have been taken yet.
      const isMasked = running.delete(event.id) || (event.edit !== undefined && isPrivate(event.edit.path));
      return isMasked ? maskResult(event) : event;
    }
    if (event.type !== 'tool-call' || event.mcp) return event;
    const path = event.input.file_path;
    // Many an agent's input is a file that git ignores, and a person needs to see what it read there.
    if (typeof path !== 'string' || !(event.tool === 'Read' ? isEnvFile : isPrivate)(path)) return event;
    running.add(event.id);
    return maskCall(event);
  };
}

function maskCall(call: EventOf<'tool-call'>): EventBody {
  const fields = Object.entries(call.input).map(([key, value]): [string, unknown] => [
    key,
    CONTENT_FIELDS.has(key) && typeof value === 'string' ? maskLines(value) : value,
  ]);
  return { ...call, input: Object.fromEntries(fields) };
}

function maskResult(result: EventOf<'tool-result'>): EventBody {
  const { text, edit, isError } = result;
  // After its first line, a failure quotes the text that was looked for.
  const masked = isError
    ? text.replace(/\n.*/s, maskLines)
    : text.replaceAll(NUMBERED_LINE, (_, number: string, line: string) => number + maskLines(line));
  return { ...result, text: masked, ...(edit && { edit: { ...edit, hunks: maskHunks(edit.hunks) } }) };
}
