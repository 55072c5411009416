import { expect, test } from 'vitest';
import { hunksBetween } from '../../../electron/core/files/hunks.ts';
import { capEvent } from '../../../electron/core/journal/cap-event.ts';
import { diffSize } from '../../../shared/timeline/diff-lines.ts';

test.each([
  [174_762, 1],
  [900, 1000],
  [3, 1],
])('the size of an edit counts all of its %i lines, also those that are not kept', (count, width) => {
  const [before, after] = ['a', 'b'].map((letter) => `${letter.repeat(width)}\n`.repeat(count));
  const edit = { path: 'a.txt', hunks: hunksBetween(before, after) };
  const stored = capEvent({ type: 'tool-result', id: 'c', isError: false, text: '', edit }, (text) => text);
  expect(diffSize(stored.edit.hunks)).toBe(`+${count} -${count}`);
});
