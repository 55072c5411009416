import { expect, test } from 'vitest';
import { keysOf } from '../../../renderer/features/commands/keys.ts';

test.each([
  ['k', 'KeyV', 'K'],
  ['л', 'KeyK', 'K'],
  ['б', 'Comma', ','],
  ['&', 'Digit1', '1'],
])('Ctrl with %s, on the key %s, is the shortcut %s', (key, code, shortcut) => {
  expect(keysOf({ key, code, ctrlKey: true, metaKey: false })).toBe(shortcut);
});
