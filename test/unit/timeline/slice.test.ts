import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  firstIdOf,
  join,
  lastIdOf,
  MAX_FOLLOWED_EVENTS,
  MAX_ITEMS,
  withEarlierEvents,
  withEntry,
  withEvent,
} from '../../../shared/timeline/slice.ts';
import { item, quietTick, tick } from './builders.ts';

const EMPTY = { items: [], hasEarlier: false, hasLater: false };
const feed = (entries, isFollowing = true, start = EMPTY) =>
  entries.reduce((slice, entry) => withEntry(slice, entry, isFollowing), start);
const spans = ({ items }) => items.map((each) => [firstIdOf(each), lastIdOf(each)]);
const ticks = (count) => Array.from({ length: count }, (_, index) => tick(index + 1));
const text = (seq) => ({ type: 'text', text: 'x', seq, entryId: 1, at: 0 });

test('quiet ticks fold, and replaying pushes over a snapshot counts no tick twice', () => {
  const property = fc.property(fc.array(fc.boolean(), { maxLength: 60 }), fc.nat(60), (quiet, replayFrom) => {
    const entries = quiet.map((isQuiet, index) => (isQuiet ? quietTick(index + 1) : tick(index + 1)));
    const { items } = feed([...entries, ...entries.slice(replayFrom)]);
    expect(items.reduce((sum, each) => sum + (each.count ?? 1), 0)).toBe(entries.length);
    expect(items.map((each) => each.type).join()).not.toContain('quiet,quiet');
  });
  fc.assert(property, { seed: 1 });
});

test('a run of quiet ticks that two pages share becomes one row', () => {
  const joined = join(feed([tick(1), quietTick(2)]), feed([quietTick(3), quietTick(4), tick(5)]), 'latest');
  expect(joined.items[1]).toMatchObject({ firstId: 2, lastId: 4, count: 3, from: 2000, to: 4000 });
});

test('while the reader follows, the oldest items make room', () => {
  const slice = feed(ticks(MAX_ITEMS + 50));
  expect(slice).toMatchObject({ hasEarlier: true, hasLater: false, items: { length: MAX_ITEMS } });
  expect(spans(slice)[0]).toEqual([51, 51]);
  expect(withEntry(slice, tick(3), true)).toBe(slice);
});

test('while the reader is scrolled up, what they read stays and the newest are left for later', () => {
  const slice = feed(ticks(MAX_ITEMS + 50), false);
  expect(slice).toMatchObject({ hasEarlier: false, hasLater: true });
  expect(spans(slice)).toEqual(ticks(MAX_ITEMS).map(({ id }) => [id, id]));
});

test('a newer state of an entry keeps its events, and a late entry takes its place by id', () => {
  const running = item(tick(1, { outcome: null }), [{ type: 'text', text: 'Hello' }]);
  const slice = feed([tick(3), tick(1), tick(2)], true, { ...EMPTY, items: [running] });
  expect(slice.items.map(({ entry, events }) => [entry.id, entry.outcome, events.length])).toEqual([
    [1, 'worked', 1],
    [2, 'worked', 0],
    [3, 'worked', 0],
  ]);
});

test('an endless turn stays bounded, ignores repeats, and takes its earlier events back', () => {
  const all = Array.from({ length: MAX_FOLLOWED_EVENTS * 3 }, (_, index) => text(index + 1));
  const slice = [...all, text(5)].reduce((before, event) => withEvent(before, event, true), feed([tick(1)]));
  expect(slice.items[0].events.length).toBeLessThanOrEqual(MAX_FOLLOWED_EVENTS);
  expect(slice.items[0].hasEarlierEvents).toBe(true);
  expect(withEarlierEvents(slice, 1, { events: all, hasEarlierEvents: false }).items[0].events).toEqual(all);
});
