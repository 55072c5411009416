import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { thisRelease } from '../../../electron/core/app/release.ts';
import { awaitGreeting, readJsonLines } from '../../../electron/core/machines/greeting.ts';
import { address } from '../../../electron/core/machines/routes.ts';
import { IDS_PER_MACHINE } from '../../../shared/machines.ts';
import { until } from '../../support/until.ts';
import { routed } from './routed.ts';

const FAR = 2 * IDS_PER_MACHINE;
const FLEET = { spentTodayUsd: 0, limitTodayUsd: null, usage: [], problem: null };

function newLine() {
  const { promise: ended, resolve } = Promise.withResolvers();
  return { input: new PassThrough(), output: new PassThrough(), ended, cut: () => resolve({ code: 0, complaint: '' }) };
}

/** A machine that says whatever the test has it say, which no real supervisor would. */
async function strangeMachine(answers = {}) {
  const window = routed();
  const visits = [];
  const results = { watch: null, 'agents.list': [], 'approvals.list': [], 'app.status': FLEET, ...answers };
  let line;
  let number = 0;
  const say = (message) => line.output.write(`${JSON.stringify(message)}\n`);
  function dial() {
    line = newLine();
    readJsonLines(line.input, (message) => {
      if (message.type === 'call')
        say({ type: 'answer', number: ++number, id: message.id, result: { ok: true, value: results[message.method] } });
      if (message.type === 'leave') line.cut();
      if (message.type !== 'visit') return;
      visits.push(message);
      number = message.id ? message.received : 0;
      say({ type: 'visiting', id: randomUUID(), isResumed: message.id !== null, lastCallId: 99 });
    });
    say({ type: 'welcome', release: thisRelease() });
    return line;
  }
  window.router.add(2, { name: 'odd', dial, explain: () => ({ code: 'gone', cause: '', remedy: '' }) }, null);
  await window.machineIs(2, 'connected');
  window.pushes.length = 0;
  const push = (...pushes) => say({ type: 'pushes', number: ++number, pushes });
  return { ...window, visits, push, spoil: () => line.output.write('chatter') };
}

test("a machine speaks only of its own agents, and never of this computer's settings or machines", async () => {
  const { push, pushes } = await strangeMachine();
  const event = { type: 'tool-call', id: 'c', tool: 'T', input: { agentId: 1 }, seq: 1, entryId: 7, at: 0 };
  const approval = { id: 'a', agentId: 1, entryId: 7, callId: 'c', tool: 'T', why: '', askedAt: 0, expiresAt: null };
  push(
    { type: 'fleet', status: FLEET },
    { type: 'machines', machines: [], missedOn: 0 },
    { type: 'event', agentId: 1, event },
    { type: 'agent-removed', agentId: 1, open: 'file:///etc/passwd' },
    { type: 'approvals', approvals: [{ ...approval, input: event.input, alwaysRules: [] }] },
  );
  await until(() => pushes.length > 0);
  const marked = { ...approval, id: 'machine-2:a', agentId: FAR + 1, entryId: FAR + 7 };
  expect(pushes).toEqual([
    { type: 'agent-removed', agentId: FAR + 1 },
    { type: 'approvals', approvals: [{ ...marked, input: { agentId: 1 }, alwaysRules: [] }] },
  ]);
});

test.each([
  { type: 'agent-removed', agentId: 1 - FAR },
  { type: 'agent-removed', agentId: IDS_PER_MACHINE + 1 },
  { type: 'notify', agentId: 1, message: { html: '<b>' } },
  { type: 'open-link', url: 'file:///etc/passwd' },
])('the push %j reaches nobody, and the connection starts afresh', async (strange) => {
  const { push, pushes, visits } = await strangeMachine();
  push(strange);
  await until(() => visits.length === 2);
  expect(visits[1].id).toBeNull();
  expect(pushes.filter(({ type }) => type === strange.type)).toEqual([]);
  expect(pushes.find(({ machines }) => machines).machines).toMatchObject([{ problem: { code: 'bad-message' } }]);
});

test('an answer of the wrong shape fails its call', async () => {
  const { send } = await strangeMachine({ 'notes.get': { text: ['a'], savedAt: null } });
  expect(await send('notes.get', { agentId: FAR + 1 })).toMatchObject({ problem: { code: 'bad-message' } });
});

test('a message that stray output has spoilt is asked for again', async () => {
  const { push, pushes, spoil, visits } = await strangeMachine();
  spoil();
  push({ type: 'scope', agentId: 1 });
  push({ type: 'scope', agentId: 2 });
  await until(() => visits.length === 2);
  expect(visits[1]).toMatchObject({ id: expect.any(String), received: 4 });
  expect(pushes.filter(({ type }) => type === 'scope')).toEqual([]);
});

test('a line on which nothing answers is given up', async () => {
  const line = newLine();
  expect(await awaitGreeting(line, { name: 'mute', explain: () => null }, 10)).toMatchObject({
    problem: { cause: expect.stringMatching(/mute did not answer/) },
  });
  await line.ended;
});

test('a call goes by any id in it, and what a person wrote is left as it is', () => {
  const changes = { gate: { arguments: { after: FAR + 5 } } };
  expect(address({ agentId: FAR + 1, changes })).toEqual({ machine: 2, params: { agentId: 1, changes } });
  expect(address({ where: FAR + 1, ticks: [FAR + 3] })).toEqual({ machine: 2, params: { where: 1, ticks: [3] } });
  expect(address({ agentId: 1, beforeSeq: FAR }).machine).toBe(0);
  expect(address({ text: 'machine-2:a', at: Date.now() }).machine).toBe(0);
});
