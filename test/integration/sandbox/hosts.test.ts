import { expect } from 'vitest';
import { confined, linuxTest as test, localServer } from '../../support/confined.ts';
import { bash } from '../../support/scripts.ts';
import { until } from '../../support/until.ts';

const nextRequest = (app) => until(async () => (await app.call('approvals.list', {}))[0], { timeoutMs: 30_000 });

test('a host is an approval that no rule answers: Deny stops it, Allow once ends with the tick, and Always is saved', async () => {
  const { app, start } = await confined();
  const server = await localServer();
  const agent = await start({ tools: { default: 'allow', allow: ['*', 'WebFetch(domain:127.0.0.1)'] } });
  const answering = async (answer, ...commands) => {
    const running = agent.run(...commands);
    const request = await nextRequest(app);
    await agent.update({ tools: { default: 'allow' } });
    expect(await agent.status()).toMatchObject({
      state: 'needs-you',
      reason: 'Asks to run a command that reaches 127.0.0.1',
    });
    await app.call('approvals.answer', { id: request.id, ...answer });
    return { request, ...(await running) };
  };

  const denied = await answering({ allow: false }, server.fetch);
  expect(denied.request).toMatchObject({
    why: expect.stringContaining('This command wants to reach 127.0.0.1.'),
    host: { name: '127.0.0.1', command: server.fetch, preset: null },
    alwaysRules: ['127.0.0.1'],
  });
  expect(denied.stops).toMatchObject([{ remedy: { list: 'hosts', values: ['127.0.0.1'] } }]);
  expect(server.requests).toEqual([]);

  expect((await answering({ allow: true }, server.fetch, server.fetch)).texts).toEqual(['served', 'served']);
  expect((await answering({ allow: true, always: true }, server.fetch)).texts).toEqual(['served']);
  expect((await agent.run(`curl -sS ${server.url}`)).texts).toEqual(['served']);
  const { definition } = await app.call('agents.get', { agentId: agent.id });
  expect(definition).toMatchObject({ sandbox: { hosts: ['127.0.0.1'] }, tools: { allow: [] } });
});

test('a background command can ask between ticks, and an interrupt takes a request back', async () => {
  const { box, app, start } = await confined();
  const server = await localServer();
  const agent = await start({ clear: 'never' });

  const interrupted = agent.run(server.fetch);
  await nextRequest(app);
  await agent.act('interrupt');
  await interrupted;
  await expect.poll(() => app.call('approvals.list', {}), { timeout: 10_000 }).toEqual([]);

  await agent.act('clear');
  await agent.run(bash(`until [ -e go ]; do sleep 0.05; done; ${server.fetch}`, { run_in_background: true }));
  box.model.script = () => 'Done.';
  box.write('go', '');
  const { id, host } = await nextRequest(app);
  expect(host).toMatchObject({ name: '127.0.0.1', command: null });
  await app.call('approvals.answer', { id, allow: true });
  await until(() => server.requests.length > 0);
});
