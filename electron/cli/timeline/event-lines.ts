import { describeCheckEvent } from '../../../shared/checks.ts';
import { formatDuration } from '../../../shared/duration.ts';
import type { EventBody, EventOf } from '../../../shared/events.ts';
import { formatCount, oneLine } from '../../../shared/format.ts';
import { diffSize } from '../../../shared/timeline/diff-lines.ts';
import type { Tone } from '../terminal.ts';

export interface Line {
  text: string;
  tone: Tone;
}

/** A tool's input and output are a glance here. `log --json` has them whole. */
const GLANCE_LENGTH = 160;
const CHECK_LINES = 8;

/** Null for an event that tells a person nothing. */
export function eventLine(event: EventBody): Line | null {
  switch (event.type) {
    case 'text':
      return { text: `│ ${event.text}`, tone: 'plain' };
    case 'message':
      return { text: `${event.from === 'person' ? 'You' : 'Woken by'}: ${glance(event.text)}`, tone: 'plain' };
    case 'thinking':
      return { text: `Thinks: ${glance(event.text)}`, tone: 'faint' };
    case 'tool-call':
      return { text: `→ ${describeCall(event)}`, tone: 'plain' };
    case 'tool-result':
      return { text: `← ${describeResult(event)}`, tone: event.isError ? 'warning' : 'faint' };
    case 'approved':
      return { text: `Allowed ${event.tool}${event.always ? ', from now on' : ''}`, tone: 'plain' };
    case 'denied':
      return { text: `Denied ${event.tool}: ${event.reason}`, tone: 'warning' };
    case 'task':
      return { text: `Task ${event.status}: ${glance(event.text)}`, tone: 'faint' };
    case 'retry': {
      const attempt = `Retry ${event.attempt} of ${event.maxAttempts}`;
      return { text: `${attempt} in ${formatDuration(event.delayMs)}: ${event.error}`, tone: 'warning' };
    }
    case 'compaction':
      return { text: `Compacted the conversation at ${formatCount(event.tokensBefore)} tokens`, tone: 'faint' };
    case 'init':
      return { text: `Claude Code ${event.version}, ${event.model}`, tone: 'faint' };
    case 'result':
      // The line that ends the tick gives its reason.
      return null;
    case 'stderr':
      return { text: `stderr: ${event.text}`, tone: 'warning' };
    case 'check':
      return checkLine(event);
    case 'notice':
      return { text: event.text, tone: 'warning' };
    case 'unknown':
      return { text: `${event.name}: ${glance(event.raw)}`, tone: 'faint' };
  }
}

function checkLine(event: EventOf<'check'>): Line {
  const { role, result, command, output, durationMs, changedTests } = event;
  const head = `${describeCheckEvent(event)} (${glance(command)}, ${formatDuration(durationMs)})`;
  if (result === 'passed') return { text: head, tone: changedTests.length > 0 ? 'warning' : 'good' };
  const end = role === 'check' && output !== '' ? output.split('\n').slice(-CHECK_LINES).map(glance) : [];
  return { text: [head, ...end].join('\n'), tone: role === 'check' || result === 'not-run' ? 'warning' : 'faint' };
}

function describeCall({ tool, input }: Pick<EventOf<'tool-call'>, 'tool' | 'input'>): string {
  return Object.keys(input).length === 0 ? tool : `${tool} ${glance(JSON.stringify(input))}`;
}

function describeResult({ edit, text, images = [] }: EventOf<'tool-result'>): string {
  if (edit) return `${edit.path} ${diffSize(edit.hunks)}`;
  return glance(text) || (images.length > 0 ? '(an image)' : '(nothing)');
}

function glance(text: string): string {
  return oneLine(text, GLANCE_LENGTH);
}
