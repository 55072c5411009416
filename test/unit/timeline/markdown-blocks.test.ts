import { expect, test } from 'vitest';
import { markdownBlocks } from '../../../shared/timeline/markdown-blocks.ts';

const BLOCKS = [
  '# Title\n',
  'One\nparagraph.\n\n- a list\n\n  with more\n\n- and more\n\n10. numbered\n',
  '````md\n```\n\ninside\n```\n\nstill inside\n````\n',
  '| a | b |\n|---|---|\n| 1 | 2 |\n\n',
  '**The** end',
];

test('Markdown is cut only where a block ends, never inside a list or a fence', () => {
  expect(markdownBlocks(BLOCKS.join('\n'))).toEqual(BLOCKS);
});

test('a reply that grows has only its last piece parsed again', () => {
  const reply = Array.from({ length: 30 }, (_, index) => `Paragraph ${index} of a long reply.`).join('\n\n');
  let before = [];
  let parsed = 0;
  for (let length = 1; length <= reply.length; length++) {
    const blocks = markdownBlocks(reply.slice(0, length));
    parsed += blocks.filter((block, index) => block !== before[index]).join('').length;
    before = blocks;
  }
  expect(parsed / reply.length).toBeLessThan(20);
});
