import { expect, test } from 'vitest';
import { RowHeights } from '../../../shared/timeline/row-heights.ts';

const rows = ['a', 'b', 'c', 'd'].map((key) => ({ key }));

test('rows are placed by their measured heights, and by a guess where there is none', () => {
  const heights = new RowHeights();
  heights.set('b', 100);
  expect([-5, 36, 37, 136, 137, 9999].map((offsetPx) => heights.indexAt(rows, offsetPx))).toEqual([0, 0, 1, 1, 2, 3]);
  expect(heights.slice(rows, 2, 3)).toEqual({ from: 2, to: 3, abovePx: 137, belowPx: 37 });
});

test('the heights of rows that have left the list are forgotten', () => {
  const heights = new RowHeights();
  for (const { key } of rows) heights.set(key, 10);
  heights.keepOnly(rows.slice(2));
  expect(heights.topOf(rows, 4)).toBe(2 * 37 + 2 * 10);
});
