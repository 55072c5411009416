import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  activeHoursSchema,
  describeActiveHours,
  isActiveAt,
  nextActiveAt,
} from '../../../shared/triggers/active-hours.ts';
import { describeCron, nextCronAt, nextCronTimes } from '../../../shared/triggers/cron.ts';

const iso = (ms) => `${new Date(ms).toISOString().slice(0, 16)}Z`;
const HALF_HOUR_MS = 1_800_000;
afterEach(() => vi.unstubAllEnvs());

describe('cron', () => {
  test.each([
    ['09:00 keeps its local time', '0 9 * * *', '2026-03-07T00:00Z', ['2026-03-07T14:00Z', '2026-03-08T13:00Z']],
    [
      'a skipped time runs at the change',
      '30 2 * * *',
      '2026-03-08T00:00Z',
      ['2026-03-08T07:00Z', '2026-03-09T06:30Z'],
    ],
    ['a repeated time runs once', '30 1 * * *', '2026-11-01T00:00Z', ['2026-11-01T05:30Z', '2026-11-02T06:30Z']],
    ['the repeated hour does not run it again', '30 1 * * *', '2026-11-01T06:10Z', ['2026-11-02T06:30Z']],
  ])('across a clock change, %s', (_, cron, from, times) => {
    const trigger = { cron, timezone: 'America/New_York' };
    expect(nextCronTimes(trigger, Date.parse(from), times.length).map(iso)).toEqual(times);
  });

  test('a half-hourly schedule neither pauses nor doubles at any clock change', () => {
    const changes = fc.constantFrom(
      ['America/New_York', '2026-03-08T07:00Z'],
      ['America/New_York', '2026-11-01T06:00Z'],
      ['Europe/Lisbon', '2026-03-29T01:00Z'],
      ['Europe/Lisbon', '2026-10-25T01:00Z'],
      ['Australia/Lord_Howe', '2026-04-04T15:00Z'],
    );
    const aroundChange = fc.property(changes, fc.integer({ min: -120, max: 120 }), ([timezone, change], minutes) => {
      const afterMs = Date.parse(change) + minutes * 60_000;
      const expected = (Math.floor(afterMs / HALF_HOUR_MS) + 1) * HALF_HOUR_MS;
      expect(nextCronAt({ cron: '*/30 * * * *', timezone }, afterMs)).toBe(expected);
    });
    fc.assert(aroundChange, { seed: 5, numRuns: 300 });
  });

  test("without a time zone it follows the computer's, also when that changes", () => {
    const next = () => iso(nextCronAt({ cron: '0 9 * * *' }, Date.parse('2026-06-01T01:00Z')));
    vi.stubEnv('TZ', 'Europe/Lisbon');
    expect(next()).toBe('2026-06-01T08:00Z');
    vi.stubEnv('TZ', 'Asia/Tokyo');
    expect(next()).toBe('2026-06-02T00:00Z');
  });

  test('a schedule is put in words', () => {
    expect(describeCron({ cron: '0 9 * * 1-5', timezone: 'Europe/Lisbon' })).toBe(
      'At 09:00, Monday through Friday (Europe/Lisbon)',
    );
  });
});

describe('active hours', () => {
  const office = { from: '08:00', to: '20:00', days: ['mon', 'fri'] };
  const fridayNight = { from: '22:00', to: '6:00', days: ['fri'] };

  test.each([
    ['open at their first minute', office, '2026-01-05T08:00Z', '2026-01-05T08:00Z'],
    ['are closed at their last', office, '2026-01-05T20:00Z', '2026-01-09T08:00Z'],
    ['keep their local time across a clock change', office, '2026-03-28T12:00Z', '2026-03-30T07:00Z'],
    ['run past midnight into a day that is not listed', fridayNight, '2026-01-10T05:59Z', '2026-01-10T05:59Z'],
    ['do not cover the early hours of the listed day', fridayNight, '2026-01-09T03:00Z', '2026-01-09T22:00Z'],
    ['cover whole days when only days are given', { days: ['sun'] }, '2026-01-11T23:59Z', '2026-01-11T23:59Z'],
  ])('%s', (_, hours, now, next) => {
    vi.stubEnv('TZ', 'Europe/Lisbon');
    const activeHours = activeHoursSchema.parse(hours);
    expect(iso(nextActiveAt(activeHours, Date.parse(now)))).toBe(next);
    expect(isActiveAt(activeHours, Date.parse(now))).toBe(now === next);
  });

  test('are put in words, and restrict nothing when absent', () => {
    expect(describeActiveHours(office)).toBe('08:00 to 20:00, Mon, Fri');
    expect(isActiveAt(null, 0)).toBe(true);
  });
});
