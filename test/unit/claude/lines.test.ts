import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitLines } from '../../../electron/core/drivers/claude/lines.ts';

function split(chunks, maxBytes?) {
  const seen = [];
  const splitter = splitLines({ line: (text) => seen.push(text), tooLong: (bytes) => seen.push(bytes) }, maxBytes);
  for (const chunk of chunks) splitter.write(Buffer.from(chunk));
  splitter.end();
  return seen;
}

test('lines come out whole wherever the chunks are cut, even inside a character', () => {
  const line = fc.string({
    unit: fc.constantFrom('a', 'é', '漢', '😀', '\r', '\u2028', '\u2029', '\u0085'),
    minLength: 1,
  });
  fc.assert(
    fc.property(fc.array(line), fc.array(fc.nat(200)), (lines, cuts) => {
      const bytes = Buffer.from(lines.join('\n'));
      const edges = [0, ...cuts.toSorted((a, b) => a - b), bytes.length + 200];
      expect(split(edges.slice(1).map((end, index) => bytes.subarray(edges[index], end)))).toEqual(lines);
    }),
    { seed: 1 },
  );
});

test('a line past the cap is reported by its size, and the lines around it are kept', () => {
  expect(split(['12345\n123', '456', '789\nnext\n'], 5)).toEqual(['12345', 9, 'next']);
});
