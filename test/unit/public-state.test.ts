import { expect, test } from 'vitest';
import { publicState } from '../../electron/core/agent/lifecycle/public-state.ts';
import { INITIAL_STATE } from '../../electron/core/agent/lifecycle/state.ts';

test('an agent that has failed is said to back off only while its tick is put off', () => {
  const world = { now: 1000, admission: { holds: [] }, progress: {}, stages: { doing: null } };
  const failed = { want: 'running', dormant: false, child: { phase: 'ready' }, streak: { key: 'error', count: 1 } };
  const reason = (trigger, notBefore) =>
    publicState({ ...INITIAL_STATE, ...failed, due: { trigger, dueAt: 0 }, notBefore }, world, null).reason;

  expect(reason('every', 2000)).toBe('Backing off after a failure');
  expect([reason('every', 0), reason('wake', 2000)]).toEqual([null, null]);
});
