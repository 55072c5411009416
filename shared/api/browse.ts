import { z } from 'zod';
import { OUTCOMES } from '../ledger.ts';
import { agentParams, answering } from './method.ts';
import type { TimelinePage } from './timeline.ts';

/** Null lets any through. */
const filterSchema = z.strictObject({ outcome: z.enum(OUTCOMES).nullable(), tool: z.string().nullable() });
export type TimelineFilter = z.output<typeof filterSchema>;

/** One entry, or those that began from `from` up to but not at `to`. */
export const exportSchema = agentParams.extend({
  span: z.union([z.strictObject({ entryId: z.int() }), z.strictObject({ from: z.number(), to: z.number() })]),
  format: z.enum(['markdown', 'jsonl']),
});
export type TimelineExport = z.output<typeof exportSchema>;

/** `afterSeq` is null before the entry's first line. */
const cursorSchema = z.strictObject({ entryId: z.int(), afterSeq: z.int().nullable() });
export type ExportCursor = z.output<typeof cursorSchema>;

export interface ExportPart {
  text: string;
  /** Null after the last part. */
  next: ExportCursor | null;
}

export const browseMethods = {
  /** As `timeline.page`, with only the entries that pass. Quiet ticks never do. */
  'timeline.filtered': answering<TimelinePage>()(
    agentParams.extend({ filter: filterSchema, beforeId: z.int().optional(), afterId: z.int().optional() }),
  ),
  /** The tools that were called in the history that is kept. */
  'timeline.tools': answering<string[]>()(agentParams),
  /** The first entry that began at this time or later. */
  'timeline.locate': answering<number | null>()(agentParams.extend({ at: z.number() })),
  'timeline.export': answering<ExportPart>()(exportSchema.extend({ cursor: cursorSchema.nullable() })),
};
