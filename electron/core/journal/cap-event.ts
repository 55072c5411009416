import type { EventBody, EventOf, Hunk } from '../../../shared/events.ts';
import { counted } from '../../../shared/format.ts';
import { hideInNode } from '../../../shared/mcp/hide-in-json.ts';
import { countChanges } from '../../../shared/timeline/diff-lines.ts';

/** Of text in one event. The model itself is shown less than this of any tool's output. */
const MAX_EVENT_CHARACTERS = 256 * 1024;
const MAX_IMAGE_CHARACTERS = 2 * 1024 * 1024;
const MAX_DIFF_LINES = 2000;
/** Names, ids and paths stay whole even when the rest has used up the cap. */
const ALWAYS_KEPT_CHARACTERS = 512;
/** Deeper input is no tool's, and could overflow the stack of whatever shows it. */
const MAX_DEPTH = 32;

type Hide = (text: string) => string;

/** The event as it is stored: without secrets, and cut to the caps, with a marker wherever something is missing. */
export function capEvent(event: EventBody, hide: Hide): EventBody {
  const cap = createCap(hide);
  if (event.type === 'tool-call') {
    // The keys and numbers of an input are the model's. Those of the event itself must stay as they are.
    const { input, ...rest } = event;
    const capInput = createCap(hide, (value) => hideInNode(value, hide));
    return { ...(cap(rest, 0) as typeof rest), type: event.type, input: capInput(input, 1) as typeof input };
  }
  if (event.type !== 'tool-result') return { ...(cap(event, 0) as EventBody), type: event.type } as EventBody;

  const { images = [], edit, ...rest } = event;
  let room = MAX_IMAGE_CHARACTERS;
  const kept = images.filter(({ base64 }) => (room -= base64.length) >= 0);
  const capped = cap(
    { ...rest, ...(edit && { edit: { ...edit, hunks: capHunks(edit.hunks) } }) },
    0,
  ) as EventOf<'tool-result'>;
  const lost = images.length - kept.length;
  return {
    ...capped,
    type: 'tool-result',
    ...(edit && capped.edit && { edit: { ...capped.edit, hunks: withLoss(capped.edit.hunks, edit.hunks) } }),
    ...(lost > 0 && { text: `${capped.text}\n${marker(counted(lost, 'large image'))}` }),
    ...(kept.length > 0 && { images: kept }),
  };
}

/** A change to a file, masked and cut as that of an event is. */
export function capEdit(edit: EventOf<'tool-result'>['edit'], hide: Hide): EventOf<'tool-result'>['edit'] {
  const capped = capEvent({ type: 'tool-result', id: '', isError: false, text: '', edit }, hide);
  return capped.type === 'tool-result' ? capped.edit : undefined;
}

function createCap(
  hide: Hide,
  prepare = (value: unknown): unknown => value,
): (value: unknown, depth: number) => unknown {
  let room = MAX_EVENT_CHARACTERS;

  function capText(whole: string): string {
    const text = hide(whole);
    const length = Math.max(room, ALWAYS_KEPT_CHARACTERS);
    room -= text.length + 1;
    if (text.length <= length) return text;
    return `${text.slice(0, length).toWellFormed()}\n${marker(counted(text.length - length, 'more character'))}`;
  }

  return function cap(given, depth): unknown {
    const value = typeof given === 'string' ? given : prepare(given);
    if (typeof value === 'string') return capText(value);
    room -= 1;
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) return marker('deeper values');
    if (!Array.isArray(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cap(item, depth + 1)]));
    const items: unknown[] = [];
    for (const item of value) {
      // Only plain values can be followed by a marker without breaking the list's shape.
      if (room < 0 && typeof item !== 'object')
        return [...items, ` ${marker(counted(value.length - items.length, 'more item'))}`];
      items.push(cap(item, depth + 1));
    }
    return items;
  };
}

function capHunks(hunks: Hunk[]): Hunk[] {
  const total = hunks.reduce((sum, { lines }) => sum + lines.length, 0);
  if (total <= MAX_DIFF_LINES) return hunks;
  const kept: Hunk[] = [];
  let room = MAX_DIFF_LINES;
  for (const hunk of hunks) {
    const lines = hunk.lines.slice(0, room);
    room -= lines.length;
    if (room === 0) lines.push(` ${marker(counted(total - MAX_DIFF_LINES, 'more line'))}`);
    kept.push({ ...hunk, lines });
    if (room === 0) break;
  }
  return kept;
}

function withLoss(kept: Hunk[], whole: Hunk[]): Hunk[] {
  const [all, left, last] = [countChanges(whole), countChanges(kept), kept.at(-1)];
  const notKept = { added: all.added - left.added, removed: all.removed - left.removed };
  return last && notKept.added + notKept.removed > 0 ? kept.with(-1, { ...last, notKept }) : kept;
}

function marker(what: string): string {
  return `[${what} not kept]`;
}
