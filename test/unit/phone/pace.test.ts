import { expect, test } from 'vitest';
import { readAddress } from '../../../electron/core/alerts/address.ts';
import { isReportDue, readTimeOfDay } from '../../../electron/core/alerts/morning-report.ts';
import { Pace } from '../../../electron/core/alerts/pace.ts';
import { DAY_MS, MINUTE_MS } from '../../../shared/duration.ts';

test.each([0.1, 2, 6, 11, 21])('news every %d minutes makes under 250 messages a day, and holds up no request', (m) => {
  const pace = new Pace();
  let count = 0;
  for (let now = 0; now < DAY_MS; now = Math.max(now + m * MINUTE_MS, pace.nextAt(false))) {
    pace.sent(now);
    count++;
    expect(pace.nextAt(true) - now).toBeLessThanOrEqual(MINUTE_MS);
  }
  expect(count).toBeLessThan(250);
});

test('a channel that was down all night is tried again within a minute', () => {
  const pace = new Pace();
  for (let failure = 0; failure < 2000; failure++) pace.failed({ kind: 'down', detail: '' }, 0);
  expect(pace.nextAt(true)).toBe(MINUTE_MS);
});

test('a report is due from its time until six hours after, also across midnight', () => {
  const at = (day, hour, minute = 0) => new Date(2026, 2, day, hour, minute).getTime();
  const isDue = (report, now) => isReportDue({ report, reportedAt: at(10, 7, 30) }, now);
  expect([at(10, 9), at(11, 7, 29), at(11, 7, 30), at(11, 13), at(11, 14)].map((now) => isDue('07:30', now))).toEqual([
    false,
    false,
    true,
    true,
    false,
  ]);
  expect(isDue('23:00', at(11, 1))).toBe(true);
  expect(['24:00', '7', '7.30', ''].filter((text) => readTimeOfDay(text).ok)).toEqual([]);
});

test.each([
  ['ntfy', { url: 'ntfy.example/secret' }, /not a web address/],
  ['ntfy', { url: 'https://secret.example' }, /topic/],
  ['ntfy', { url: 'https://ntfy.example/a', token: 'a secret' }, /space/],
  ['webhook', { url: 'file:///secret' }, /not a web address/],
  ['telegram', { token: '1:secret/../x' }, /token/],
])('a bad %s address %j is refused without being repeated', (kind, given, cause) => {
  const { problem } = readAddress(kind, given);
  expect(problem.cause).toMatch(cause);
  expect(JSON.stringify(problem)).not.toContain('secret');
});
