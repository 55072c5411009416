import { expect, test } from 'vitest';
import { ansiSpans } from '../../../shared/timeline/ansi-spans.ts';
import { cutText, withoutMarks } from '../../../shared/timeline/cut-text.ts';
import { describeCall, revealHidden } from '../../../shared/timeline/describe-call.ts';
import { diffLines, diffSize } from '../../../shared/timeline/diff-lines.ts';
import { formatCountdown, formatMoment } from '../../../shared/timeline/times.ts';

const plain = (output) =>
  ansiSpans(output)
    .map(({ text }) => text)
    .join('');

test('colour and weight survive of a command’s escape sequences, and nothing else does', () => {
  expect(ansiSpans('\x1b[1;92mPASS\x1b[0m <b>')).toEqual([
    { text: 'PASS', colour: 'green', isBold: true },
    { text: ' <b>', colour: null, isBold: false },
  ]);
  expect(plain('\x1b]0;title\x07\x1b[2J\x1b]8;;file:///x\x1b\\link\x1b]8;;\x1b\\\x07')).toBe('link');
  expect(plain('10%\r100%\r\nnext')).toBe('100%\nnext');
});

test('long text is cut by lines and by length, and short text is left alone', () => {
  expect(cutText('a\nb\n', 2)).toEqual({ shown: 'a\nb', linesLeft: 0 });
  expect(cutText('a\nb\nc\nd', 2)).toEqual({ shown: 'a\nb', linesLeft: 2 });
  expect(cutText('x'.repeat(1e6), 2)).toEqual({ shown: 'x'.repeat(400), linesLeft: 1 });
});

test('a diff numbers removed lines by the old text and the others by the new', () => {
  const hunks = [
    { oldStart: 17, newStart: 17, lines: [' same', '-old', '+new', '+more', '\\ No newline at end of file'] },
    { oldStart: 40, newStart: 41, lines: ['-gone'] },
  ];
  expect(diffLines(hunks).map(({ sign, number }) => `${sign}${number ?? ''}`)).toEqual([
    ' 17',
    '-18',
    '+18',
    '+19',
    'gap',
    '-40',
  ]);
  expect(diffSize(hunks)).toBe('+2 -2');
});

test.each([
  ['mcp__inbox__read_dm', { id: 5521 }, 'read_dm', 'inbox · id 5521'],
  ['Edit', { file_path: '/app/faq/exports.md', old_string: 'a' }, 'Edit', 'faq/exports.md'],
  ['Read', { file_path: '/application/x' }, 'Read', '/application/x'],
  ['Bash', { command: 'npm\n  test', description: 'Test' }, 'Bash', 'npm test'],
  ['Agent', { subagent_type: 'Explore', description: 'Find refunds' }, 'Subagent', 'Find refunds'],
])('a call of %s is told in one line', (tool, input, name, gist) => {
  expect(describeCall({ tool, input }, '/app')).toEqual({ name, gist });
});

test('characters that would disguise a command are spelt out', () => {
  expect(revealHidden('ls \u202e# x\r\n\ty')).toBe('ls \\u{202e}# x\\u{d}\n\ty');
});

test('times are as short as they can be without doubt', () => {
  const now = new Date(2026, 2, 20, 12).getTime();
  const moments = [
    new Date(2026, 2, 20, 9, 41),
    new Date(2026, 2, 16, 9, 41),
    new Date(2026, 2, 13, 9, 41),
    new Date(2025, 2, 2, 9, 41),
  ];
  expect(moments.map((date) => formatMoment(date.getTime(), now))).toEqual([
    '09:41',
    'Monday 09:41',
    '13 March 09:41',
    '2 March 2025 09:41',
  ]);
  expect([-5, 134_000, 3_900_000].map(formatCountdown)).toEqual(['0:00', '2:14', '1:05:00']);
});

test('a summary loses its marks for bold and code, and keeps its globs', () => {
  expect(withoutMarks('# Done Closed # 4 and #5. ## Next Wait.')).toBe('Done Closed # 4 and #5. Next Wait.');
  expect(withoutMarks('Told **ana** of `npm test` in src/**/a/**')).toBe('Told ana of npm test in src/**/a/**');
  expect(withoutMarks('Done: - ran a | b, 3 - 1. | File | Sum | |---|---| | a | 1 |')).toBe('Done: ran a | b, 3 - 1.');
});
