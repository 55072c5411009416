import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedWords } from '../../shared/diff/changed-words.ts';
import { blocksOfHunks, compareLines, linesOf } from '../../shared/diff/compare-lines.ts';
import { changeStarts, diffRows, foldsOf, signOf } from '../../shared/diff/diff-rows.ts';
import { commentMessage } from '../../shared/diff/line-comment.ts';
import { unseenChanges } from '../../shared/diff/unseen-changes.ts';

function rowsOf(before, after, blocks = compareLines(linesOf(before), linesOf(after))) {
  return diffRows(linesOf(before), linesOf(after), blocks);
}
const numbered = (count, line = (at) => `line ${at}`) =>
  Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');
const changedCount = (rows) => rows.filter((row) => signOf(row) !== ' ').length;

test('the rows of any two texts give both back, numbered, with as few changes as a patch has', () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'b\n', 'c\n', '\n', 'd\n', 'e\n'), { maxLength: 40 })
    .map((lines) => lines.join(''));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { hunks } = structuredPatch('', '', before, after);
      const [own, fromHunks] = [rowsOf(before, after), rowsOf(before, after, blocksOfHunks(hunks))];
      for (const rows of [own, fromHunks]) {
        for (const [column, whole] of [
          ['oldNumber', before],
          ['newNumber', after],
        ]) {
          const side = rows.filter((row) => row[column] !== null);
          expect(side.map((row) => `${row.text}\n`).join('')).toBe(whole);
          expect(side.map((row) => row[column])).toEqual(side.map((_, at) => at + 1));
        }
      }
      expect(changedCount(own)).toBe(changedCount(fromHunks));
    }),
    { seed: 16 },
  );
});

test('5,000 scattered edits in 10,000 lines are each found', () => {
  const rows = rowsOf(
    numbered(10_000),
    numbered(10_000, (at) => (at % 2 ? `edited ${at}` : `line ${at}`)),
  );
  expect(changeStarts(rows)).toHaveLength(5000);
});

test('a text too shuffled to compare in time is shown as replaced between its unchanged ends', () => {
  const middle = linesOf(numbered(20_000));
  const rows = rowsOf(`top\n${middle.join('')}end\n`, `top\n${middle.toReversed().join('')}end\n`);
  expect(rows.filter((row) => signOf(row) === ' ').map(({ text }) => text)).toEqual(['top', 'end']);
  expect(changedCount(rows)).toBe(40_000);
});

test('unchanged lines fold, but for three on each side of a change', () => {
  const folds = foldsOf(rowsOf(numbered(30), numbered(30).replace('line 10\n', 'ten\n')));
  expect(folds.map(({ first, last, count }) => [first.newNumber, last.newNumber, count])).toEqual([
    [1, 7, 7],
    [15, 30, 16],
  ]);
});

test('words are marked against the most similar line, and not where no line is similar', () => {
  const [, , added] = rowsOf('// Round it.\nconst tax = round(net);\n', 'const tax = floor(net);\n');
  expect(changedWords(added.text, added.counterparts).map((span) => added.text.slice(...span))).toEqual(['floor']);
  expect(changedWords('return a + b;', ['// nothing alike here'])).toEqual([]);
});

test('changes that lines do not show are put in words', () => {
  const file = (text, mode = 0o644) => ({ kind: 'text', text, mode, bytes: text.length });
  expect(unseenChanges(file('a\r\nb\r\n'), file('a\nb', 0o755))).toEqual([
    'It was made executable (644 to 755).',
    'Line endings changed from CRLF to LF.',
    'It no longer ends with a newline.',
  ]);
  expect(unseenChanges(file('a\n'), file('b\n'))).toEqual([]);
});

test('a comment on a removed line says so, and quotes it', () => {
  const [removed] = rowsOf('keep()\n', '');
  expect(commentMessage('a.js', removed, ' Why? ')).toBe('About a.js, removed line 1:\n\n> keep()\n\nWhy?');
});
