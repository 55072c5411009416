import { structuredPatch } from 'diff';
import type { Hunk } from '../../../shared/events.ts';

/** Past this many changed lines a diff takes long to find and is no easier to read than the two texts. */
const MAX_CHANGED_LINES = 2000;

/**
 * `mask` must keep the number of lines. It is applied after comparing, so that a change
 * in nothing but a secret still shows as a changed line.
 */
export function hunksBetween(before: string, after: string, mask = (text: string): string => text): Hunk[] {
  const [oldLines, newLines] = [linesOf(mask(before)), linesOf(mask(after))];
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 3,
    stripTrailingCr: true,
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (patch === undefined) {
    return [
      {
        oldStart: 1,
        newStart: 1,
        lines: [...oldLines.map((line) => `-${line}`), ...newLines.map((line) => `+${line}`)],
      },
    ];
  }
  return patch.hunks.map(({ oldStart, newStart, lines }) => {
    let [oldIndex, newIndex] = [oldStart - 1, newStart - 1];
    const masked = lines.flatMap(([sign]) => {
      if (sign === '-') return `-${oldLines[oldIndex++] ?? ''}`;
      if (sign === ' ') oldIndex += 1;
      return sign === '\\' ? [] : `${sign ?? ''}${newLines[newIndex++] ?? ''}`;
    });
    return { oldStart, newStart, lines: masked };
  });
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}
