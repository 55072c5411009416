import { expect, test } from 'vitest';
import { ntfyProgram, ntfyServer } from '../../support/phone/ntfy.ts';
import { ASKS, notify } from '../../support/phone/stand-ins.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

const withNtfy = test.runIf(ntfyProgram);

withNtfy('a request reaches ntfy as urgent, and a storm in wide characters stays a message', async () => {
  const noise = Array.from({ length: 10 }, (_, index) => notify(`${index} ${'語'.repeat(300)}`));
  const box = await sandbox(({ toolResults }) => ({ toolCalls: toolResults.length > 0 ? [bash('touch ran')] : noise }));
  const [ntfy, app] = await Promise.all([ntfyServer(), supervisor(box)]);
  const messages = await ntfy.subscribe('night');
  await app.call('alerts.add', { kind: 'ntfy', url: ` ${ntfy.url}/night/ ` });
  await app.call('report.looked', {});
  const agent = await app.start({ ...ASKS, name: 'café' });
  await agent.act('wake');
  await agent.reaches('needs-you');
  await app.call('settings.set', { changes: { awayAfterSeconds: 1 } });

  const message = await until(() => messages[0]);
  expect(message).toMatchObject({ title: 'café needs you', priority: 5 });
  expect(message.message).toMatch(/^Asks to run Bash\n9 語/);
  expect(message).not.toHaveProperty('attachment');
});

withNtfy('a private server takes a token or a password, and a wrong one is named as such', async () => {
  const [ntfy, app] = await Promise.all([ntfyServer({ isPrivate: true }), sandbox().then(supervisor)]);
  const signedIn = ntfy.url.replace('//', `//${ntfy.user.name}:${encodeURIComponent(ntfy.user.password)}@`);
  await app.call('alerts.add', { kind: 'ntfy', url: `${ntfy.url}/a`, token: ntfy.token });
  await app.call('alerts.add', { kind: 'ntfy', url: `${signedIn}/a` });
  await app.call('alerts.add', { kind: 'ntfy', url: `${ntfy.url}/b`, token: `tk_${'x'.repeat(29)}` });
  for (const name of ['ntfy', 'ntfy-2']) await app.call('alerts.test', { name });
  expect(await ntfy.read('a')).toMatchObject([{ title: 'Tickwork' }, { title: 'Tickwork' }]);
  expect(await app.session.call('alerts.test', { name: 'ntfy-3' })).toMatchObject({
    problem: { cause: 'The alert channel ntfy-3 refuses Tickwork (401 unauthorized).' },
  });
});

withNtfy('an alert outlasts a server that is down, and its limit on requests is reported', async () => {
  const box = await sandbox(calling([notify('Disk full')]));
  const [ntfy, app] = await Promise.all([ntfyServer({ burst: 3 }), supervisor(box)]);
  await app.call('alerts.add', { kind: 'ntfy', url: `${ntfy.url}/night` });
  await ntfy.stop();
  await (await app.start()).tick();
  const problem = await until(async () => (await app.call('alerts.list', {}))[0].problem);
  expect(problem.cause).toMatch(/cannot be reached \(connect ECONNREFUSED/);

  await ntfy.start();
  const messages = await ntfy.subscribe('night');
  expect(await until(() => messages[0])).toMatchObject({ title: 'agent', message: 'Disk full' });
  const limited = await until(async () => (await app.session.call('alerts.test', { name: 'ntfy' })).problem);
  expect(limited.code).toBe('alerts-busy');
});
