import { stripVTControlCharacters } from 'node:util';
import type { EventBody } from '../../../../shared/events.ts';
import { shortToolName } from '../../../../shared/short-tool-name.ts';

/** The words of one row of the history. */
export interface Passage {
  label: string;
  isCode: boolean;
  text: string;
}

/** What a person can read of an event. Its JSON would also match on keys, and miss whatever JSON escapes. */
export function passageOfEvent(event: EventBody): Passage | null {
  switch (event.type) {
    case 'message':
      return prose(event.from === 'person' ? 'Your message' : 'Trigger', event.text);
    case 'text':
      return prose('Reply', event.text);
    case 'thinking':
      return prose('Thinking', event.text);
    case 'tool-call':
      return code(event.mcp?.name ?? shortToolName(event.tool), [event.tool, ...valuesIn(event.input)].join(' '));
    case 'tool-result': {
      const changed = event.edit?.hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1))) ?? [];
      return code(event.isError ? 'Error' : event.edit ? 'Edit' : 'Output', [event.text, ...changed].join(' '));
    }
    case 'denied':
      return prose('Denied', `${event.tool} ${event.reason}`);
    case 'task':
      return prose('Background task', event.text);
    case 'retry':
      return prose('Retry', event.error);
    case 'result':
      return event.error === undefined ? null : prose('Error', event.error);
    case 'stderr':
      return code('Error output', event.text);
    case 'check':
      return code('Check', event.output);
    case 'notice':
      return prose('Note', event.text);
    case 'unknown':
      return code(event.name, event.raw);
    case 'approved':
    case 'compaction':
    case 'init':
      return null;
  }
}

export function prose(label: string, text: string): Passage {
  return { label, isCode: false, text: plain(text) };
}

function code(label: string, text: string): Passage {
  return { label, isCode: true, text: plain(text) };
}

/** As it reads on screen: without colour codes, and with one space for any run of white space. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll(/[\s\0]{2,}|[^\S ]|\0/g, ' ')
    .trim()
    .toWellFormed()
    .normalize();
}

/** Lower case of the same length, letter by letter. Left alone, İ would grow and Σ would depend on its neighbours. */
export function fold(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

function valuesIn(value: unknown): string[] {
  if (typeof value === 'object') return Object.values(value ?? {}).flatMap(valuesIn);
  return typeof value === 'string' || typeof value === 'number' ? [String(value)] : [];
}
