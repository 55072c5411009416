import { create } from 'zustand';
import type { TimelineFilter } from '../../shared/api/browse.ts';
import type { TimelineItem } from '../../shared/api/timeline.ts';
import type { LiveText } from '../../shared/events.ts';
import type { Problem } from '../../shared/problem.ts';
import { type Row, rowsOf, shiftBetween, type View } from '../../shared/timeline/rows.ts';
import type { TimelineSlice } from '../../shared/timeline/slice.ts';

export interface Timeline {
  agentId: number | null;
  /** Null until the first page has come. */
  slice: TimelineSlice | null;
  problem: Problem | null;
  live: LiveText | null;
  view: View;
  /** Null while it shows all. */
  filter: TimelineFilter | null;
  /** The reader is at the end, and the list moves with what arrives. */
  isFollowing: boolean;
  /** The entry or row that the reader jumped to, and a count that makes the list start afresh there. */
  landing: { entryId: number | null; rowKey?: string; count: number };
  rows: Row[];
  /** Falls as rows are put before the first, so that a row's index plus this stays the same. */
  firstIndex: number;
}

/** The timeline of the agent that is on screen. `timeline-feed.ts` fills it. */
export const useTimeline = create<Timeline>(() => ({
  agentId: null,
  slice: null,
  problem: null,
  live: null,
  view: { density: 'steps', toggled: new Set(), approvals: [], liveEntryId: null },
  filter: null,
  isFollowing: true,
  landing: { entryId: null, count: 0 },
  rows: [],
  firstIndex: 0,
}));

/** The one way to change the timeline: it keeps the rows in step, and makes new ones only for items that changed. */
export function changeTimeline(changes: Partial<Timeline>): void {
  const before = useTimeline.getState();
  const after = { ...before, ...changes };
  const liveEntryId = after.live?.entryId ?? null;
  if (liveEntryId !== after.view.liveEntryId) after.view = { ...after.view, liveEntryId };
  if (after.slice !== before.slice || after.view !== before.view) {
    after.rows = after.slice?.items.flatMap((item) => rememberedRows(item, after.view)) ?? [];
    after.firstIndex -= shiftBetween(before.rows, after.rows);
  }
  useTimeline.setState(after);
}

export function changeView(changes: Partial<View>): void {
  changeTimeline({ view: { ...useTimeline.getState().view, ...changes } });
}

/** Opening a row must not scroll it away, so the list stops following until it finds itself at the end again. */
export function toggleRow(key: string): void {
  const { view } = useTimeline.getState();
  const toggled = new Set(view.toggled);
  if (!toggled.delete(key)) toggled.add(key);
  changeTimeline({ view: { ...view, toggled }, isFollowing: false });
}

const rowsByItem = new WeakMap<TimelineItem, { inputs: unknown[]; rows: Row[] }>();

function rememberedRows(item: TimelineItem, view: View): Row[] {
  const isLive = item.type === 'entry' && item.entry.id === view.liveEntryId;
  const inputs = [view.density, view.toggled, view.approvals, isLive];
  const known = rowsByItem.get(item);
  if (known?.inputs.every((input, index) => input === inputs[index])) return known.rows;
  const rows = rowsOf(item, view);
  rowsByItem.set(item, { inputs, rows });
  return rows;
}
