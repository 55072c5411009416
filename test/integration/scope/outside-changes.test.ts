import { expect, test } from 'vitest';
import { commandLine } from '../../support/command-line.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';
import { call, scoped, tracedServer } from './scoped-agent.ts';

const LOCAL_SETTINGS = '.claude/settings.local.json';

test("a server in the folder's disabledMcpjsonServers is off for as long as it is listed there", async () => {
  const box = await sandbox();
  const [wanted, rejected] = [tracedServer(box, 'wanted'), tracedServer(box, 'rejected')];
  box.write('.mcp.json', { mcpServers: { wanted: wanted.entry, rejected: rejected.entry, broken: { args: 1 } } });
  box.write(LOCAL_SETTINGS, { disabledMcpjsonServers: ['rejected'] });
  box.write('.claude/settings.json', { disabledMcpjsonServers: ['broken'] });
  const app = await supervisor(box);
  const agent = scoped(box, app, await app.start());
  await agent.server('wanted', 'connected');
  expect((await agent.server('rejected', 'disabled')).disabledIn).toBe(LOCAL_SETTINGS);
  expect(rejected.pids()).toEqual([]);

  box.write(LOCAL_SETTINGS, { disabledMcpjsonServers: ['wanted'] });
  await agent.server('rejected', 'connected');
  await agent.tickWith([call('mcp__wanted__send'), call('mcp__rejected__send')]);
  expect([wanted.ran(), rejected.ran()]).toEqual([[], ['send']]);
});

test('the rules of a server follow it through a rename outside, and back again with no review', async () => {
  const box = await sandbox();
  const server = tracedServer(box, 'mail');
  box.write('.mcp.json', { mcpServers: { mail: server.entry } });
  const app = await supervisor(box);
  const rulesFor = (name) => ({ off: [`mcp__${name}__send`], ask: [`mcp__${name}__files_delete`] });
  const agent = scoped(box, app, await app.start({ tools: { default: 'allow', ...rulesFor('mail') } }));
  await agent.server('mail', 'connected');

  for (const name of ['post', 'mail']) {
    box.write('.mcp.json', { mcpServers: { [name]: server.entry } });
    if (name === 'post') await agent.accept();
    await agent.server(name, 'connected');
    await agent.tickWith([call(`mcp__${name}__send`), call(`mcp__${name}__look`)]);
    expect(server.ran()).toEqual(['look']);
    const rules = async () => (await app.call('agents.get', { agentId: agent.id })).definition.tools;
    await until(async () => (await rules()).off.length === 1);
    expect(await rules()).toMatchObject(rulesFor(name));
  }
});

test('`tickwork trust` shows which rules follow a renamed server, and which are left with none', async () => {
  const box = await sandbox();
  const tickwork = commandLine(box);
  box.write('.mcp.json', { mcpServers: { mail: { command: 'mail' }, db: { command: 'db' } } });
  const tools = { off: ['mcp__mail__send', 'mcp__db__drop'] };
  await tickwork.ok('add', box.write('agent.json', { name: 'a', prompt: 'Go.', tools }));
  box.write('.mcp.json', { mcpServers: { post: { command: 'mail' }, store: { command: 'db', args: ['-v'] } } });

  const shown = await tickwork.ok('trust', 'a', '--yes');
  expect(shown).toContain('mail is renamed to post, and its rules follow it: mcp__post__send (off).');
  expect(shown).toContain('No server will fit mcp__db__drop (off). If that was meant for what is now store,');
  expect(JSON.parse(await tickwork.ok('export', 'a')).tools.off).toEqual(['mcp__post__send', 'mcp__db__drop']);
});
