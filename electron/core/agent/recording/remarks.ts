import type { EventBody } from '../../../../shared/events.ts';
import { formatCount, MEGABYTE } from '../../../../shared/format.ts';

export function skippedLineText({ bytes, limitBytes }: { bytes: number; limitBytes: number }): string {
  const megabytes = (count: number): string => `${formatCount(Math.ceil(count / MEGABYTE))} MB`;
  return `Skipped a line of ${megabytes(bytes)} in claude's output. Tickwork reads lines of up to ${megabytes(limitBytes)}.`;
}

/** An event that came between turns, as the text of a note. */
export function describeStray(event: EventBody): string {
  if (event.type === 'unknown') return `Unknown event ${event.name}: ${event.raw}`;
  return 'text' in event ? event.text : JSON.stringify(event);
}
