import { expect, test } from 'vitest';
import { policyOf } from '../../electron/core/agent/lifecycle/policy.ts';
import { INITIAL_STATE } from '../../electron/core/agent/lifecycle/state.ts';
import { step } from '../../electron/core/agent/lifecycle/step.ts';
import { cronSource } from '../../electron/core/triggers/cron.ts';
import { everySource } from '../../electron/core/triggers/every.ts';
import { definitionSchema } from '../../shared/agent/definition.ts';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../shared/duration.ts';

const THREE_AT_NIGHT = new Date(2027, 0, 4, 3).getTime();
const LOOK_AGAIN = { type: 'look-again' };

const define = (fields) => definitionSchema.parse({ name: 'a', folder: '/', prompt: 'Tick.', triggers: [], ...fields });

/** The real lifecycle, just resumed. The function feeds it an input at a time since then, and gives what it did. */
function resumed(fields = {}) {
  let state = INITIAL_STATE;
  function feed(afterMs, input = LOOK_AGAIN, changes = {}) {
    const result = step(state, input, {
      now: THREE_AT_NIGHT + afterMs,
      random: 0.5,
      policy: policyOf(define(fields), [everySource, cronSource]),
      admission: { holds: [], cutOff: null, hasSlot: true, staggerMs: 0 },
      progress: {
        lastOutputAt: 0,
        costUsd: 0,
        replies: 0,
        waitingForPerson: false,
        backgroundBusy: false,
        background: [],
      },
      waitingEvent: null,
      stages: { haveWorkBefore: () => false, haveWorkAfter: () => false, needChild: false, doing: null, probeAt: null },
      needsChild: false,
      waitsFor: null,
      ...changes,
    });
    state = result.state;
    return { ...result, did: result.effects.map(({ type }) => type) };
  }
  feed(0, { type: 'action', action: 'resume' });
  return feed;
}

test('a daily interval that is started outside active hours is due when they open', () => {
  const feed = resumed({ triggers: [{ every: '24h' }], activeHours: { from: '09:00', to: '18:00' }, keepWarm: null });

  expect(feed(SECOND_MS, { type: 'child-ready' }).wakeAt).toBe(THREE_AT_NIGHT + 6 * HOUR_MS);
  expect(feed(6 * HOUR_MS).did).toEqual(['inspect']);
});

test('a schedule is warned of only when it never meets the active hours', () => {
  const warnings = (cron) => {
    const definition = define({ triggers: [{ cron }], activeHours: { from: '09:00', to: '18:00', days: ['wed'] } });
    return cronSource.warnings(definition).map(({ code }) => code);
  };

  expect(warnings('0 3 * * *')).toEqual(['cron-outside-hours']);
  expect(['* * * * *', '0 9 * * *', '0 12 1 * *'].flatMap(warnings)).toEqual([]);
});

test("a hook's time does not count toward the start's, which still has a limit", () => {
  const feed = resumed();
  const hook = { waitsFor: 'Running its SessionStart hook' };

  feed(SECOND_MS, LOOK_AGAIN, hook);
  expect(feed(130 * SECOND_MS, LOOK_AGAIN, hook).did).toEqual([]);
  const { did, wakeAt } = feed(131 * SECOND_MS);
  expect(did).toEqual([]);
  expect(feed(wakeAt - THREE_AT_NIGHT).did).toEqual(['end-child']);
});

test('a child that does not end is given up on within a minute', () => {
  const feed = resumed();

  const { did, wakeAt } = feed(0, { type: 'action', action: 'stop' });

  expect(did).toContain('end-child');
  expect(wakeAt).toBeLessThan(THREE_AT_NIGHT + MINUTE_MS);
  expect(feed(wakeAt - THREE_AT_NIGHT).did).toContain('abandon-child');
});
