import { expect, test } from 'vitest';
import { shouldStayAwake } from '../../../shared/should-stay-awake.ts';

const working = { want: 'paused', workingSince: 1 };
const waiting = { want: 'running', workingSince: null };
const stopped = { want: 'stopped', workingSince: null };

test.each([
  ['a tick keeps the system awake, even on battery with the setting off', [stopped, working], false, true, true],
  ['a waiting agent keeps it awake on mains power', [stopped, waiting], true, false, true],
  ['a waiting agent lets it sleep on battery', [waiting], true, true, false],
  ['a waiting agent lets it sleep with the setting off', [waiting], false, false, false],
  ['stopped agents let it sleep', [stopped], true, false, false],
])('%s', (_name, agents, keepAwake, isOnBattery, expected) => {
  expect(shouldStayAwake(agents, { keepAwake, isOnBattery })).toBe(expected);
});
