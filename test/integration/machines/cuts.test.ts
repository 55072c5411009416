import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readOwnerRecord } from '../../../electron/core/app/owner-record.ts';
import { connectSocket } from '../../../electron/core/app/socket-client.ts';
import { dialerOf } from '../../../electron/core/machines/greeting.ts';
import { machineOf } from '../../../shared/machines.ts';
import { posixTest as test } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { runningItsPrompt, textOf } from '../../support/shell-agent.ts';
import { endSupervisor, giveSsh, startSshMachine } from '../../support/ssh-machine.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';
import { routed } from './routed.ts';

/** A laptop and a machine behind sshd, each with an agent named scout that asks before a command. */
async function twoScouts() {
  const [laptop, server] = [await sandbox(runningItsPrompt), await sandbox(runningItsPrompt)];
  const machine = await startSshMachine(server);
  onTestFinished(machine.dispose);
  giveSsh(laptop, machine.entry('server'));
  const own = await supervisor(laptop);
  const window = routed();
  const { router, call, pushes, machineIs } = window;
  router.useCore(own.core.connect());
  router.add(1, dialerOf({ name: 'box', way: { ssh: 'server' } }, laptop.env), null);
  await machineIs(1, 'connected');

  const scout = { name: 'scout', prompt: 'true', triggers: [], tools: { ask: ['Bash'] } };
  const near = (await call('agents.create', { ...scout, folder: laptop.folder })).id;
  const far = (await call('agents.create', { ...scout, folder: server.folder, machine: 1 })).id;
  await call('watch', { timelines: [far] });
  await call('agents.act', { agentId: far, action: 'resume' });
  const direct = await connectSocket(readOwnerRecord(server.dataFolder), 10_000);
  onTestFinished(direct.close);

  return {
    ...window,
    server,
    relay: machine.relay,
    near,
    far,
    /** Asks the machine itself, past the relay. */
    there: async (method: string, params = {}) => (await direct.call(method, params)).value,
    async ask(prompt: string) {
      await call('prompt.set', { agentId: far, prompt });
      await call('agents.act', { agentId: far, action: 'wake' });
      return until(async () => (await call('approvals.list'))[0]);
    },
    async cutAndMend(meanwhile = async () => undefined) {
      machine.relay.cut();
      await machineIs(1, 'lost');
      await meanwhile();
      machine.relay.mend();
      router.retryNow();
      await machineIs(1, 'connected');
    },
    ended: (number: number) =>
      until(() => pushes.find(({ entry }) => entry?.agentId === far && entry.number === number && entry.outcome)),
  };
}

test('a cut in an approval, a tick or an undo loses no event, and each action happens once or is not done', async () => {
  const { call, send, pushes, server, relay, near, far, there, ask, cutAndMend, ended } = await twoScouts();
  const ownTicks = () => there('ticks.list', { agentId: 1 });

  const request = await ask('echo once >> count; until [ -e go ]; do sleep 0.05; done; rm go; echo finished');
  expect(request.agentId).toBe(far);
  relay.faults.losesRequests = true;
  const neverArrived = send('approvals.answer', { id: request.id, allow: true });
  await cutAndMend(async () => {
    expect(await call('agents.list')).toMatchObject([
      { id: near, name: 'scout', state: 'stopped' },
      { id: far, name: 'scout @ box', state: 'unreachable', reason: expect.stringMatching(/^Last seen /) },
    ]);
    expect(await send('agents.act', { agentId: far, action: 'stop' })).toMatchObject({ problem: { code: 'not-done' } });
  });
  expect(await neverArrived).toMatchObject({ problem: { code: 'not-done' } });
  expect(existsSync(path.join(server.folder, 'count'))).toBe(false);
  expect(await call('approvals.list')).toEqual([request]);

  relay.faults.losesAnswers = true;
  const arrived = send('approvals.answer', { id: request.id, allow: true });
  await until(() => existsSync(path.join(server.folder, 'count')));
  await cutAndMend(async () => {
    server.write('go', '');
    await until(async () => (await ownTicks())[0]?.changes);
  });
  expect(await arrived).toEqual({ ok: true, value: null });
  expect(textOf(server.folder, 'count')).toBe('once\n');
  const { entry } = await ended(1);
  const stored = await call('timeline.events', { entryId: entry.id, beforeSeq: Number.MAX_SAFE_INTEGER });
  const pushed = pushes.filter(({ event }) => event?.entryId === entry.id).map(({ event }) => event);
  expect(pushed).toEqual(stored.events);
  expect(pushed).toContainEqual(expect.objectContaining({ type: 'tool-result', text: 'finished' }));

  relay.faults.losesAnswers = true;
  const undone = send('changes.undo', { agentId: far, entryId: entry.id });
  await until(() => !existsSync(path.join(server.folder, 'count')));
  await cutAndMend(async () => writeFileSync(path.join(server.folder, 'count'), 'once\n'));
  expect(await undone).toMatchObject({ value: { isDone: true, turns: [{ id: entry.id }] } });
  expect(textOf(server.folder, 'count')).toBe('once\n');
  expect(pushes.filter(({ missedOn }) => missedOn === 1)).toHaveLength(1);
});

test('a silent machine delays nothing and shows as lost, and one that was restarted is fetched afresh', async () => {
  const { call, send, pushes, server, relay, near, far, ask, ended, machineIs, cutAndMend } = await twoScouts();
  await call('approvals.answer', { id: (await ask('echo needle')).id, allow: true });
  await ended(1);
  const edges = [0, Math.ceil(Date.now() / 900_000 + 1) * 900_000];
  expect((await call('fleet.overview', { edges })).ticks.worked).toBe(0);
  await until(() => pushes.some(({ type, method }) => type === 'outdated' && method === 'fleet.overview'));
  const { hits } = await call('search.page', { text: 'needle', machine: 1 });
  expect(hits.map(({ agentId, entryId }) => [agentId, machineOf(entryId)])).toContainEqual([far, 1]);
  expect(await call('folder.list', { folder: server.root, machine: 1 })).toMatchObject({
    children: expect.arrayContaining([{ name: 'agent', path: server.folder }]),
  });

  relay.faults.losesAnswers = true;
  const silentSince = Date.now();
  const unanswered = send('agents.act', { agentId: far, action: 'pause' });
  await call('watch', { timelines: [near, far] });
  expect(await call('fleet.overview', { edges })).toMatchObject({ ticks: { worked: 1 }, lastWork: [{ agentId: far }] });
  expect((await call('agents.list'))[1].state).not.toBe('unreachable');
  expect((await machineIs(1, 'lost')).lastSeenAt).toBeLessThanOrEqual(silentSince);

  await cutAndMend(() => endSupervisor(server, 'SIGKILL'));
  expect(await unanswered).toMatchObject({ problem: { code: 'unconfirmed' } });
  expect(pushes.filter(({ missedOn }) => missedOn === 1)).toHaveLength(2);
  await until(async () => (await call('agents.list'))[1].state === 'paused');
});
