import { expect, test } from 'vitest';
import { waitingCell } from '../../electron/core/trials/cell.ts';
import { pathMap } from '../../electron/core/trials/path-map.ts';
import { doubtsOf, sendsOf } from '../../shared/trial-words.ts';

test('a call that was refused is not shown as sent', () => {
  const calls = ['refused', 'stand-in'].map((answer) => ({ answer, isSent: true, needsApproval: false }));
  const cell = { ...waitingCell('draft'), calls, caveats: ['No network'] };

  expect(sendsOf(cell)).toEqual([calls[1]]);
  expect(doubtsOf(cell)).toEqual(['1 call got a stand-in answer', '1 call refused', 'No network']);
});

test('a folder such as /app is not taken for the end of another path, nor moved inside files', () => {
  const { toCopy, inFiles } = pathMap('/app', '/copy', [], undefined);

  expect(toCopy('/app/a @/app/b $(pwd)/app ${X}/app **/app')).toBe('/copy/a @/app/b $(pwd)/app ${X}/app **/app');
  expect(inFiles).toEqual([]);
});
