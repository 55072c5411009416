import { expect, test } from 'vitest';
import { Alerts } from '../../../electron/core/alerts/alerts.ts';
import { autostartEntry } from '../../../electron/main/autostart-entry.ts';
import { mergeAlerts } from '../../../electron/core/alerts/merge-alerts.ts';
import { HOUR_MS } from '../../../shared/duration.ts';

const merged = (alerts) => mergeAlerts(alerts.unseen, (id) => `agent-${id}`);
const held = (id, ...codes) => ({
  type: 'agent',
  status: { id, unread: [], holds: codes.map((code) => ({ code, cause: code })) },
});
const approvals = (...list) => ({ type: 'approvals', approvals: list });

test('an approval is told once, opens its tick, and is withdrawn when it is answered or expires', () => {
  const alerts = new Alerts();
  const approval = { id: 'a', agentId: 1, entryId: 7, tool: 'mcp__inbox__send_dm' };
  alerts.receive(approvals(approval), 0);
  alerts.receive(approvals(approval), 1);
  expect(merged(alerts)).toEqual({
    title: 'agent-1 needs you',
    body: 'Asks to run send_dm',
    opens: { type: 'open-agent', agentId: 1, entryId: 7 },
  });
  alerts.receive(approvals({ ...approval, expired: true }), 2);
  expect(merged(alerts)).toBeNull();
});

test('a message opens the tick that sent it, though notes and later ticks have followed', () => {
  const alerts = new Alerts();
  alerts.receive({ type: 'entry', entry: { id: 3, agentId: 1, endedAt: null } }, 0);
  alerts.receive({ type: 'entry', entry: { id: 4, agentId: 1, endedAt: 1 } }, 0);
  alerts.receive({ type: 'notify', agentId: 1, message: 'Disk\nfull' }, 0);
  alerts.receive({ type: 'entry', entry: { id: 5, agentId: 1, endedAt: null } }, 0);
  expect(merged(alerts)).toMatchObject({ title: 'agent-1', body: 'Disk full', opens: { entryId: 3 } });
});

test('a hold is not told again while it lasts or when it comes straight back, but is an hour later', () => {
  const alerts = new Alerts();
  alerts.receive(held(1, 'rate'), 0);
  expect(merged(alerts).title).toBe('agent-1 is held');
  alerts.drop(() => true);
  alerts.receive(held(1, 'rate'), 2 * HOUR_MS);
  alerts.receive(held(1), 2 * HOUR_MS);
  alerts.receive(held(1, 'rate'), 2.5 * HOUR_MS);
  expect(merged(alerts)).toBeNull();
  alerts.receive(held(1), 3 * HOUR_MS);
  alerts.receive(held(1, 'rate'), 4 * HOUR_MS);
  expect(alerts.unseen).toHaveLength(1);
});

test('a hold that only a person ends is told each time that it begins', () => {
  const alerts = new Alerts();
  const stuck = { type: 'agent', status: { id: 1, unread: [], holds: [{ code: 'stuck', cause: '', until: null }] } };
  for (const push of [stuck, held(1), stuck, stuck]) alerts.receive(push, 0);
  expect(alerts.unseen).toHaveLength(1);
});

test('news is told once, but not what an earlier launch left, and is withdrawn when it is read', () => {
  const alerts = new Alerts();
  const left = (...unread) => ({ type: 'agent', status: { id: 1, holds: [], unread } });
  const old = { kind: 'done', lastId: 1, entryId: 3, at: Date.now() - HOUR_MS, text: 'All pass' };
  const broke = { kind: 'check-broke', lastId: 2, entryId: 7, at: Date.now(), text: 'Broke the check' };
  for (const push of [left(old, broke), left(old, broke)]) alerts.receive(push, 0);
  expect(merged(alerts)).toMatchObject({ body: 'Broke the check', opens: { entryId: 7 } });
  alerts.receive(left(old), 0);
  expect(merged(alerts)).toBeNull();
});

test('fifty agents held at once make one short notification, which opens All agents', () => {
  const alerts = new Alerts();
  for (let id = 1; id <= 50; id++) alerts.receive(held(id, 'usage'), 0);
  expect(merged(alerts)).toEqual({
    title: '50 agents need you',
    body: 'agent-50: usage\nagent-49: usage\nagent-48: usage\nand 47 more',
    opens: { type: 'open-screen', screen: 'fleet' },
  });
});

test('an autostart entry keeps a path with spaces, quotes, dollars and percent signs as one argument', () => {
  expect(autostartEntry(['/my apps/"$5" 100%/run', '--hidden'], 'icon.png')).toContain(
    String.raw`Exec="/my apps/\\"\\$5\\" 100%%/run" "--hidden"`,
  );
});
