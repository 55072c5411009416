import { basename } from 'node:path';
import type { TimelineEvent } from '../../../../shared/events.ts';
import { findBuiltIn } from '../../../../shared/scope/built-in-catalogue.ts';
import type { FileChange } from './file-watcher.ts';

/**
 * No system says who wrote a file, so suspicion is added up over consecutive ticks. Five ticks in a row reach the
 * limit when the agent plainly wrote the files, and twenty when they only changed while one of its tools ran.
 */
export const SUSPICION_LIMIT = 20;
export const PLAINLY_ITS_OWN = 4;
const BY_TIMING = 1;
/** A file's time comes from a coarser clock, and a call is stamped only when Tickwork has read it. */
const SLACK_MS = 100;
/** A person may save the same file during each long test run, but hardly during each call this short. */
const BRIEF_CALL_MS = 2000;

interface WritingCall {
  from: number;
  to: number;
  input: string;
}

/** How strongly the changes that wake a tick look like the doing of the tick before. Zero clears the agent. */
export function suspicionOf(changes: FileChange[], previous: { events: TimelineEvent[]; wokenBy: string[] }): number {
  const calls = callsIn(previous.events);
  const wokenBy = new Set(previous.wokenBy);
  const scores = changes.map(({ path, changedAt }): number => {
    const running = calls.filter(({ from, to }) => changedAt >= from - SLACK_MS && changedAt <= to + SLACK_MS);
    if (running.length === 0) return 0;
    const isPlain = ({ from, to, input }: WritingCall): boolean =>
      input.includes(basename(path)) || (wokenBy.has(path) && to - from < BRIEF_CALL_MS);
    return running.some(isPlain) ? PLAINLY_ITS_OWN : BY_TIMING;
  });
  // One file from elsewhere would have woken this tick anyway.
  return scores.length === 0 ? 0 : scores.reduce((least, score) => Math.min(least, score));
}

function callsIn(events: TimelineEvent[]): WritingCall[] {
  const endedAt = new Map(events.flatMap((event) => (event.type === 'tool-result' ? [[event.id, event.at]] : [])));
  return events.flatMap((event) =>
    event.type === 'tool-call' && findBuiltIn(event.tool)?.effect !== 'reads'
      ? { from: event.at, to: endedAt.get(event.id) ?? event.at, input: JSON.stringify(event.input) }
      : [],
  );
}
