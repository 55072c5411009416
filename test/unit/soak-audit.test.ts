import { expect, test } from 'vitest';
import { auditAgent } from '../soak/audit.ts';

const tick = (number, startedAt, changes = {}) => ({
  number,
  outcome: 'worked',
  reasonCode: 'tool',
  count: 1,
  dueAt: startedAt,
  startedAt,
  endedAt: startedAt + 1000,
  tokens: { input: 100, output: 0, cacheRead: 0, cacheWrite: 0 },
  ...changes,
});
const exchange = (at, tokens = 100) => ({ at, tokens, unfinishedTokens: 0 });
const audit = (ticks, exchanges, kills = []) =>
  auditAgent({ name: 'a', intervalMs: 2000, startedAt: 0, stoppedAt: 5000, ticks, exchanges, kills });

test("the soak's audit passes a whole ledger, and finds a hole, an unrecorded request and lost tokens", () => {
  const both = [exchange(500), exchange(3500)];
  expect(audit([tick(1, 0), tick(2, 3000)], both)).toMatchObject({ accounted: 2, unaccounted: 0, faults: [] });
  expect(audit([tick(1, 0), tick(2, 9000)], [exchange(500), exchange(9500)]).unaccounted).toBe(3);
  expect(audit([tick(1, 0)], both).requestsWithNoRow).toBe(1);
  expect(audit([tick(1, 0)], [exchange(500), exchange(600)]).faults).toEqual([expect.stringMatching(/model sent 200/)]);
});

test('a kill excuses the last reply before it and those after it, and no earlier one', () => {
  const cut = [tick(1, 0, { outcome: 'interrupted' })];
  const kills = [{ at: 900 }];
  expect(audit(cut, [exchange(500), exchange(600, 70)], kills)).toMatchObject({ lostToKills: 70, faults: [] });
  expect(audit(cut, [exchange(500), exchange(600, 70), exchange(950, 5)], kills)).toMatchObject({
    lostToKills: 75,
    faults: [],
  });
  const broke = [tick(1, 0, { outcome: 'failed', reasonCode: 'check-broke' })];
  expect(audit(broke, [exchange(500), exchange(600, 70)], kills)).toMatchObject({ lostToKills: 70, faults: [] });
  expect(audit(cut, [exchange(400), exchange(500), exchange(600, 70)], kills).faults).toHaveLength(1);
});

test("a request after a kill belongs to its tick only while that tick's child may still live", () => {
  const cut = [tick(1, 0, { outcome: 'interrupted' })];
  const strays = (at, kill) => audit(cut, [exchange(500), exchange(at)], [kill]).requestsWithNoRow;
  expect(strays(3000, { at: 900 })).toBe(0);
  expect(strays(6000, { at: 900 })).toBe(1);
  expect(strays(3000, { at: 900, agent: 'a' })).toBe(1);
});
