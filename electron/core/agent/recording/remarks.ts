import type { EventBody } from '../../../../shared/events.ts';
import { formatCount, MEGABYTE } from '../../../../shared/format.ts';
import { describeUnknown } from '../../../../shared/timeline/describe-unknown.ts';

export function skippedLineText({ bytes, limitBytes }: { bytes: number; limitBytes: number }): string {
  const megabytes = (count: number): string => `${formatCount(Math.ceil(count / MEGABYTE))} MB`;
  return `Skipped a line of ${megabytes(bytes)} in claude's output. Tickwork reads lines of up to ${megabytes(limitBytes)}.`;
}

/** An event that came between turns, as the text of a note. */
export function describeStray(event: EventBody): string {
  if (event.type === 'unknown') return `Claude Code: ${describeUnknown(event)}`;
  if (event.type === 'retry') return `Claude Code is retrying a request: ${event.error}`;
  if (event.type === 'denied') return `Denied ${event.tool}: ${event.reason}`;
  if (event.type === 'tool-call') return `Called ${event.tool} between ticks`;
  return 'text' in event ? event.text : `Claude Code reported this between ticks: ${event.type}`;
}
