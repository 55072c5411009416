import { expect, test } from 'vitest';
import { ServerHealth } from '../../../electron/core/mcp/server-health.ts';

const reporting = (state) => [{ name: 's', state, tools: [] }];

function started() {
  const health = new ServerHealth();
  health.starting(['s']);
  return health;
}

test('the wait between failed tries doubles up to five minutes, and a mere look does not lengthen it', () => {
  const health = started();
  const waits = Array.from({ length: 11 }, () => {
    health.tried('s', 'Connection closed');
    health.observe(reporting('down'), [], 0);
    health.observe(reporting('down'), [], 0);
    return health.nextRetryAt() / 1000;
  });
  expect(waits).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
});

test('a lost server holds nothing before it has been tried, unless it keeps dying', () => {
  const health = started();
  const holds = [0, 1, 2, 3, 4, 1_000_000].map((now) => {
    health.tried('s', undefined);
    health.observe(reporting('connected'), [], now);
    health.observe(reporting('connected'), ['s'], now);
    return health.down([]).length;
  });
  expect(holds).toEqual([0, 0, 0, 1, 1, 0]);
});

test('the read-only hints follow what the servers last said', () => {
  const health = started();
  const hintsAfter = (readOnly) => {
    health.observe(
      [{ name: 's', state: 'connected', tools: [{ name: 'a.b', hint: readOnly ? 'read-only' : null }] }],
      [],
      0,
    );
    return [...health.readOnlyTools];
  };
  expect([true, false, true].map(hintsAfter)).toEqual([['mcp__s__a_b'], [], ['mcp__s__a_b']]);
  health.expect({ servers: {}, unusable: {} });
  expect(health.readOnlyTools.size).toBe(0);
});
