import type { QuietItem, TimelineItem, TimelinePage } from '../api/timeline.ts';
import type { TimelineEvent } from '../events.ts';
import { type Entry, isQuiet } from '../ledger.ts';

/** The part of an agent's history that a client holds. It pages at both ends and never grows with the history. */
export type TimelineSlice = Omit<TimelinePage, 'live'>;

/** Several screenfuls even at one line an item. */
export const MAX_ITEMS = 240;
/** Of a running turn that the reader follows. The earlier ones can be fetched again. */
export const MAX_FOLLOWED_EVENTS = 1000;

export function firstIdOf(item: TimelineItem): number {
  return item.type === 'entry' ? item.entry.id : item.firstId;
}

export function lastIdOf(item: TimelineItem): number {
  return item.type === 'entry' ? item.entry.id : item.lastId;
}

export function holdsEntry(item: TimelineItem, entryId: number): boolean {
  return firstIdOf(item) <= entryId && entryId <= lastIdOf(item);
}

/** Two slices that meet. What is too much is dropped at the end that the reader is moving away from. */
export function join(earlier: TimelineSlice, later: TimelineSlice, keep: 'earliest' | 'latest'): TimelineSlice {
  const items = foldQuiet([...earlier.items, ...later.items]);
  const joined = { items, hasEarlier: earlier.hasEarlier, hasLater: later.hasLater };
  if (items.length <= MAX_ITEMS) return joined;
  return keep === 'latest'
    ? { ...joined, items: items.slice(-MAX_ITEMS), hasEarlier: true }
    : { ...joined, items: items.slice(0, MAX_ITEMS), hasLater: true };
}

/** Takes in a new entry, or a newer state of one. The same push twice changes nothing. */
export function withEntry(slice: TimelineSlice, entry: Entry, isFollowing: boolean): TimelineSlice {
  const { items, hasEarlier, hasLater } = slice;
  const index = items.findLastIndex((item) => firstIdOf(item) <= entry.id);
  const before = items[index];
  if (before && holdsEntry(before, entry.id)) {
    return before.type === 'entry' ? { ...slice, items: items.with(index, { ...before, entry }) } : slice;
  }
  if ((hasEarlier && index === -1) || (hasLater && index === items.length - 1)) return slice;
  return join(
    { ...slice, items: items.slice(0, index + 1) },
    { ...slice, items: [itemOf(entry), ...items.slice(index + 1)] },
    isFollowing ? 'latest' : 'earliest',
  );
}

export function withEvent(slice: TimelineSlice, event: TimelineEvent, isFollowing: boolean): TimelineSlice {
  const index = slice.items.findLastIndex((item) => holdsEntry(item, event.entryId));
  const item = slice.items[index];
  if (item?.type !== 'entry' || item.hasLaterEvents || event.seq <= (item.events.at(-1)?.seq ?? 0)) return slice;
  const isFull = isFollowing && item.events.length >= MAX_FOLLOWED_EVENTS;
  // Half goes at once, so that the rows above the reader do not shift with every event.
  const events = [...(isFull ? item.events.slice(-MAX_FOLLOWED_EVENTS / 2) : item.events), event];
  const hasEarlierEvents = item.hasEarlierEvents || isFull;
  return { ...slice, items: slice.items.with(index, { ...item, events, hasEarlierEvents }) };
}

export function withEarlierEvents(
  slice: TimelineSlice,
  entryId: number,
  { events, hasEarlierEvents }: { events: TimelineEvent[]; hasEarlierEvents: boolean },
): TimelineSlice {
  const items = slice.items.map((item) => {
    if (item.type !== 'entry' || item.entry.id !== entryId) return item;
    const firstSeq = item.events[0]?.seq ?? Infinity;
    return { ...item, events: [...events.filter(({ seq }) => seq < firstSeq), ...item.events], hasEarlierEvents };
  });
  return { ...slice, items };
}

export function withLaterEvents(
  slice: TimelineSlice,
  entryId: number,
  { events, hasLaterEvents }: { events: TimelineEvent[]; hasLaterEvents: boolean },
): TimelineSlice {
  const items = slice.items.map((item) =>
    item.type === 'entry' && item.entry.id === entryId
      ? { ...item, events: [...item.events, ...events], hasLaterEvents }
      : item,
  );
  return { ...slice, items };
}

function itemOf(entry: Entry): TimelineItem {
  const { id, startedAt, reasonCode } = entry;
  if (!isQuiet(reasonCode)) return { type: 'entry', entry, events: [], hasEarlierEvents: false };
  return { type: 'quiet', firstId: id, lastId: id, count: 1, from: startedAt, to: startedAt, reasonCode };
}

function foldQuiet(items: TimelineItem[]): TimelineItem[] {
  const folded: TimelineItem[] = [];
  for (const item of items) {
    const last = folded.at(-1);
    if (item.type === 'quiet' && last?.type === 'quiet') folded[folded.length - 1] = mergeQuiet(last, item);
    else folded.push(item);
  }
  return folded;
}

function mergeQuiet(earlier: QuietItem, later: QuietItem): QuietItem {
  return { ...later, firstId: earlier.firstId, from: earlier.from, count: earlier.count + later.count };
}
