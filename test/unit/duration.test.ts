import { expect, test } from 'vitest';
import { formatDuration, parseDuration } from '../../shared/duration.ts';

test.each([
  ['500ms', 500],
  ['90s', 90_000],
  ['1h30m', 5_400_000],
  ['1h 30m', 5_400_000],
  ['2 minutes', 120_000],
  [' 5 MIN ', 300_000],
  ['1.5h', 5_400_000],
  ['60', 60_000],
  [0.1, 100],
  [0, 0],
])('%j is %i ms', (written, ms) => {
  expect(parseDuration(written)).toBe(ms);
});

test.each(['', 'soon', '5 parsecs', '-5s', -1, '1h30', '1,5h', 's', '5s!', NaN, Infinity])(
  '%j is no duration',
  (written) => {
    expect(parseDuration(written)).toBeNull();
  },
);

test('a duration reads as people say it', () => {
  const shown = [250, 1500, 60_000, 150_000, 3_599_900, 5_400_000, 172_800_000].map(formatDuration);
  expect(shown).toEqual(['250 ms', '1.5 s', '60 s', '2 min 30 s', '1 h', '1 h 30 min', '2 d']);
});
