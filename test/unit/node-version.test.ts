import { expect, test } from 'vitest';
import { runsCore } from '../../scripts/lib/node-version.js';

test('only a Node with all that the core needs of SQLite runs it without Electron', () => {
  const versions = ['20.19.0', '22.9.0', '22.19.0', '22.20.0', '23.11.1', '24.6.0', '24.7.0', '25.0.0'];
  expect(versions.filter(runsCore)).toEqual(['22.20.0', '24.7.0', '25.0.0']);
});
