import { join } from 'node:path';
import { expect } from 'vitest';
import { MASK } from '../../../shared/mcp/secrets.ts';
import { confined, linuxTest as test, localServer } from '../../support/confined.ts';
import { textOf } from '../../support/shell-agent.ts';
import { until } from '../../support/until.ts';

test('no card and no request shows what a private file holds', async () => {
  const { box, app, start } = await confined();
  box.write('.gitignore', 'keys.json\n');
  const env = box.write('.env', 'KEPT=kept-secret\nKEY=old-secret\n');
  const keys = box.write('keys.json', '{\n"kept-secret": 1,\n"b": 2\n}\n');
  const edit = (file_path, old_string, new_string) => ({ name: 'Edit', input: { file_path, old_string, new_string } });
  const read = (file_path) => ({ name: 'Read', input: { file_path } });
  const agent = await start();

  const { tick, texts } = await agent.run(
    read(env),
    edit(env, 'KEY=old-secret', 'KEY=new-secret'),
    edit(env, 'KEY=absent-secret', ''),
    { name: 'Write', input: { file_path: join(box.folder, '.env.local'), content: 'NEW=made-secret\n' } },
    read(keys),
    edit(keys, '2', '"new-secret"'),
    { name: 'Write', input: { file_path: join(box.folder, 'plain'), content: 'for all to see\n' } },
  );
  const events = await agent.events(tick.id);

  expect(textOf(box.folder, '.env')).toContain('KEY=new-secret');
  expect(JSON.stringify(events.filter(({ text }) => text !== texts[4]))).not.toContain('-secret');
  const [first, ...others] = events.flatMap((event) => event.edit?.hunks[0].lines.join('\n') ?? []);
  expect(first).toBe(` KEPT=${MASK}\n-KEY=${MASK}\n+KEY=${MASK}`);
  expect(others).toEqual([`+NEW=${MASK}`, expect.any(String), '+for all to see']);

  await agent.update({ tools: { default: 'ask', allow: ['Read'] } });
  const asking = agent.run(read(env), edit(env, 'new-secret', 'proposed'));
  const { id, edit: shown } = await until(async () => (await app.call('approvals.list', {}))[0]);
  expect(shown.hunks[0].lines).toEqual([` KEPT=${MASK}`, `-KEY=${MASK}`, '+KEY=proposed']);
  await app.call('approvals.answer', { id, allow: false });
  await asking;
});

test('an undo names the hosts that a script was let reach, and those that were open to it', async () => {
  const server = await localServer();
  const { box, app, start } = await confined();
  box.write('send.sh', `${server.fetch} > answer`);
  const agent = await start({ sandbox: { hosts: ['localhost:1'] } });

  const running = agent.run('sh send.sh');
  const { id } = await until(async () => (await app.call('approvals.list', {}))[0]);
  await app.call('approvals.answer', { id, allow: true });
  await running;

  expect(server.requests).toHaveLength(1);
  expect((await app.call('changes.previewUndo', { agentId: agent.id })).beyondReach).toMatchObject({
    hosts: ['127.0.0.1'],
    openHosts: ['localhost:1'],
  });
});
