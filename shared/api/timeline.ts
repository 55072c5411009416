import { z } from 'zod';
import type { TickCheck } from '../checks.ts';
import type { LiveText, TimelineEvent } from '../events.ts';
import type { Entry, Outcome, QuietCode } from '../ledger.ts';
import { agentParams, answering } from './method.ts';

export interface EntryItem {
  type: 'entry';
  entry: Entry;
  /** Oldest first. A very long turn brings only its latest, or those around one; `timeline.events` has the others. */
  events: TimelineEvent[];
  hasEarlierEvents: boolean;
  hasLaterEvents?: boolean;
}

/** Consecutive quiet ticks, as one row. */
export interface QuietItem {
  type: 'quiet';
  firstId: number;
  lastId: number;
  count: number;
  from: number;
  to: number;
  /** Of the last of them. */
  reasonCode: QuietCode;
}

export type TimelineItem = EntryItem | QuietItem;

export interface TimelinePage {
  /** Oldest first. */
  items: TimelineItem[];
  hasEarlier: boolean;
  hasLater: boolean;
  live: LiveText | null;
}

export interface StripBar {
  entryId: number;
  number: number;
  /** Null while it runs. */
  outcome: Outcome | null;
  reasonCode: string | null;
  at: number;
  costUsd: number;
  check: TickCheck | null;
}

/** A line of the child's stdout or stderr, with secrets masked and cut to a readable length. */
export interface RawLine {
  /** Counts an agent's lines, so that a client can join `raw.read` to the pushes. */
  index: number;
  stream: 'stdout' | 'stderr';
  text: string;
}

const limit = (max: number, usual: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(max).default(usual);

export const timelineMethods = {
  /**
   * The latest entries, or those on one side of an entry's id. Quiet ticks do not count toward `limit`, and long ones end a page early.
   * With `aroundSeq`, the first entry brings the events around that one.
   */
  'timeline.page': answering<TimelinePage>()(
    agentParams.extend({
      beforeId: z.int().optional(),
      afterId: z.int().optional(),
      aroundSeq: z.int().optional(),
      limit: limit(200, 40),
    }),
  ),
  /** An entry's events before `beforeSeq`, oldest first. */
  'timeline.events': answering<{ events: TimelineEvent[]; hasEarlierEvents: boolean }>()(
    z.strictObject({ entryId: z.int(), beforeSeq: z.int(), limit: limit(2000, 300) }),
  ),
  /** An entry's events after `afterSeq`, oldest first. */
  'timeline.laterEvents': answering<{ events: TimelineEvent[]; hasLaterEvents: boolean }>()(
    z.strictObject({ entryId: z.int(), afterSeq: z.int(), limit: limit(2000, 200) }),
  ),
  /** The latest ticks, oldest first. */
  'timeline.strip': answering<StripBar[]>()(agentParams.extend({ limit: limit(500, 100) })),
  /** Ended ticks, quiet ones too, oldest first. Ask again after the last id until none come. */
  'ticks.list': answering<Entry[]>()(agentParams.extend({ afterId: z.int().default(0), limit: limit(5000, 1000) })),
  'raw.read': answering<RawLine[]>()(agentParams),
};
