import type { EventOf, TimelineEvent } from '../events.ts';

export type Stored<Type extends TimelineEvent['type']> = EventOf<Type> & TimelineEvent;

/** A call, with all that became of it. */
export interface CallStep {
  call: Stored<'tool-call'>;
  result?: Stored<'tool-result'>;
  decision?: Stored<'approved' | 'denied'>;
  /** The latest word on the background task that it started. */
  task?: Stored<'task'>;
  /** What its subagent did. */
  children: Step[];
}

export type LoneEvent = Exclude<TimelineEvent, { type: 'tool-call' }>;
export type Step = CallStep | LoneEvent;

/**
 * A turn's events as the steps of its loop: each result with its call, however they were interleaved, and a
 * subagent's steps under the call that started it. An event whose call is not among these stands alone.
 */
export function stepsOf(events: TimelineEvent[]): Step[] {
  const steps: Step[] = [];
  const calls = new Map<string | null | undefined, CallStep>();
  for (const event of events) {
    const siblings = calls.get('parentId' in event ? event.parentId : undefined)?.children ?? steps;
    if (event.type === 'tool-call') {
      const step = { call: event, children: [] };
      calls.set(event.id, step);
      siblings.push(step);
      continue;
    }
    const owner = 'id' in event ? calls.get(event.id) : undefined;
    if (owner && event.type === 'tool-result') owner.result = event;
    else if (owner && event.type === 'task') owner.task = event;
    else if (owner && (event.type === 'approved' || event.type === 'denied')) owner.decision = event;
    else siblings.push(event);
  }
  return steps;
}
