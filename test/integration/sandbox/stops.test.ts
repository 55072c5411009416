import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { confined, linuxTest as test, localServer } from '../../support/confined.ts';
import { until } from '../../support/until.ts';

/** Commands that each meet one wall, with the remedy that each needs. */
async function walledCommands(box) {
  const shared = join(box.root, 'shared');
  mkdirSync(shared);
  const login = box.write(join(box.home, '.config/gh/hosts.yml'), 'served');
  const socket = join(box.root, 'own.sock');
  await localServer(undefined, socket);
  const script = box.write(
    'call.py',
    `import socket\nsocket.socket(socket.AF_UNIX).connect("${socket}")\nprint("served")`,
  );
  const { url, address } = await localServer();
  return [
    [`echo > ${shared}/file && echo served`, { list: 'write', values: [shared] }],
    [`grep -s served ${login}`, { list: 'read', values: [login] }],
    [`python3 ${script}`, { list: 'outside', values: [`python3 ${script}`] }],
    [`curl -s ${url} | grep served`, { list: 'hosts', values: [address] }],
  ];
}

test('the timeline says what was stopped, and one call applies the narrow remedy', async () => {
  const { box, app, start } = await confined();
  const cases = await walledCommands(box);
  const commands = cases.map(([command]) => command);
  const agent = await start();

  const { stops } = await agent.run(...commands, 'cat missing; false');
  expect(stops.map(({ remedy }) => remedy)).toEqual(cases.map(([, remedy]) => remedy));
  expect(stops[0]).toMatchObject({ what: `a write to ${box.root}/shared/file`, callId: expect.any(String) });

  for (const { remedy } of stops) await app.call('sandbox.open', { agentId: agent.id, opening: remedy });
  expect(await agent.run(...commands)).toMatchObject({ texts: Array(4).fill('served'), stops: [] });
  expect((await agent.status()).sandbox).toBe('partial');
});

test('a gate that is stopped fails with that reason and never reads as "no work", until its remedy is applied', async () => {
  const { box, app, start } = await confined();
  const cases = await walledCommands(box);
  const server = await localServer();
  const agent = await start({
    gate: { command: `${server.fetch} > /dev/null`, pattern: 'work' },
    triggers: [{ every: '1h' }],
  });
  const agentId = agent.id;

  expect(await until(async () => (await agent.ticks())[0])).toMatchObject({
    outcome: 'failed',
    reasonCode: 'gate-failed',
    reason: `The sandbox stopped a connection to ${server.address}. To allow it, add "${server.address}" to sandbox.hosts.`,
  });

  for (const [command, remedy] of cases) {
    const tryGate = () => app.call('gate.test', { agentId, gate: { command } });
    expect(await tryGate()).toMatchObject({
      verdict: 'failed',
      reason: expect.stringContaining('The sandbox stopped'),
    });
    const { stops } = await app.call('sandbox.view', { agentId });
    expect(stops.map((stop) => stop.remedy)).toEqual([remedy]);
    await app.call('sandbox.open', { agentId, opening: remedy });
    expect(await tryGate()).toMatchObject({ verdict: 'work', output: 'served' });
  }
  box.write('.vscode/tasks.json', '{}');
  for (const name of ['.vscode/tasks.json', '.mcp.json'])
    expect(await app.call('gate.test', { agentId, gate: { command: `echo > ${name} || exit 1` } })).toMatchObject({
      verdict: 'failed',
      reason: expect.stringContaining(`${name}, which decides what runs`),
    });
  expect(await app.call('gate.test', { agentId, gate: { command: 'test -e missing' } })).toMatchObject({
    verdict: 'quiet',
  });
});
