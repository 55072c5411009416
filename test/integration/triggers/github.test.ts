import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readAgentValue, writeAgentValue } from '../../../electron/core/store/agent-values.ts';
import { insertAgent } from '../../../electron/core/store/agents.ts';
import { openDatabase } from '../../../electron/core/store/database.ts';
import { rememberDelivery, wasDelivered } from '../../../electron/core/store/deliveries.ts';
import { definitionSchema } from '../../../shared/agent/definition.ts';
import { DAY_MS } from '../../../shared/duration.ts';
import { commandLine } from '../../support/command-line.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

async function fromGithub({ url, token }, event, id) {
  const headers = { authorization: `Bearer ${token}`, 'x-github-event': event, 'x-github-delivery': id };
  const response = await fetch(url, { method: 'POST', headers: { ...headers, connection: 'close' }, body: id });
  await response.arrayBuffer();
  return response.status;
}

test('a ping is no event, and neither is a redelivery, even after a relaunch', async () => {
  const box = await sandbox();
  const first = await supervisor(box);
  const hooked = async (name) => {
    const { id } = await first.add({ name, triggers: [{ webhook: true }] });
    return { agentId: id, ...(await first.call('webhook.get', { agentId: id })) };
  };
  const [one, two] = [await hooked('one'), await hooked('two')];
  expect(await fromGithub({ ...one, token: 'wrong' }, 'ping', 'id-0')).toBe(401);
  expect(await fromGithub(one, 'ping', 'id-0')).toBe(200);
  expect(await fromGithub(one, 'issues', 'id-1')).toBe(202);
  expect(await fromGithub(one, 'issues', 'id-1')).toBe(200);
  expect(await fromGithub(two, 'issues', 'id-1')).toBe(202);
  await first.core.close();

  const second = await supervisor(box);
  await second.call('webhook.get', { agentId: one.agentId });
  expect(await fromGithub(one, 'issues', 'id-1')).toBe(200);
  expect(await fromGithub(one, 'issues', 'id-2')).toBe(202);
  const queued = await second.call('queue.list', { agentId: one.agentId });
  expect(queued.map(({ preview }) => preview)).toEqual(['id-1', 'id-2']);
});

test('a delivery is remembered for over a week, and forgetting it takes nothing else', () => {
  const database = openDatabase(join(temporaryFolder().root, 'test.db')).value;
  onTestFinished(() => database.close());
  const { id } = insertAgent(database, definitionSchema.parse({ name: 'a', folder: '/', prompt: 'Tick.' }), 0);
  writeAgentValue(database, id, 'webhookToken', 'secret');
  for (const day of [0, 2, 9]) rememberDelivery(database, id, `day-${day}`, day * DAY_MS);
  expect([0, 2, 9].map((day) => wasDelivered(database, id, `day-${day}`))).toEqual([false, true, true]);
  expect(readAgentValue(database, id, 'webhookToken')).toBe('secret');
});

test('the gh line comes after the one that installs its extension', async () => {
  const box = await sandbox();
  const tickwork = commandLine(box);
  await tickwork.ok('add', box.write('agent.json', { name: 'hooked', prompt: 'Tick.', triggers: [{ webhook: true }] }));
  expect(await tickwork.ok('webhook', 'hooked')).toContain('gh extension install cli/gh-webhook\n  gh webhook forward');
});
