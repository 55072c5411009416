import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { skipOnboarding } from '../../electron/core/drivers/claude/isolated-environment.ts';
import { readProcessTable } from '../../electron/core/process/process-table.ts';
import { startOAuthServer } from '../support/oauth-server.ts';
import { posixTest } from '../support/posix-test.ts';
import { alive } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { supervisor } from '../support/supervisor.ts';
import { terminalOf } from '../support/terminal.ts';
import { converse } from '../support/transcripts.ts';
import { until } from '../support/until.ts';

async function setUp() {
  const box = await sandbox(({ prompt }) => `Heard ${prompt.length} letters.`);
  skipOnboarding(box.home, [box.folder]);
  return { box, app: await supervisor(box) };
}

/** All that was started with this sandbox's environment. */
async function processesOf(box) {
  const table = await readProcessTable();
  return table.filter(({ environment }) => environment.includes(`HOME=${box.home}`)).map(({ pid }) => pid);
}

const hook = (file) => [{ hooks: [{ type: 'command', command: `touch "$CLAUDE_PROJECT_DIR/${file}"` }] }];

test('the terminal waits for the tick and the child, and the agent carries on from a /clear typed there', async () => {
  const { box, app } = await setUp();
  const reply = box.model.script;
  const finish = Promise.withResolvers();
  box.model.script = () => ({ text: 'The first tick.', stall: finish.promise });
  const agent = await app.start();
  const terminal = terminalOf(app, agent.id);
  await agent.act('wake');
  const { pid } = await agent.reaches('working');
  await until(() => box.model.requests.length > 0);

  await app.call('terminal.open', { agentId: agent.id });
  await app.call('terminal.close', { agentId: agent.id });
  expect(await agent.status()).toMatchObject({ state: 'working', pid });

  await app.call('terminal.open', { agentId: agent.id });
  expect((await terminal.status()).phase).toBe('waiting');
  box.model.script = reply;
  finish.resolve(null);
  await terminal.reaches('open');
  expect(await alive([pid])).toEqual([]);
  await terminal.shows('The first tick.');
  const { sessionId } = await agent.reaches('taken-over');
  expect(await app.session.call('agents.act', { agentId: agent.id, action: 'wake' })).toMatchObject({
    problem: { code: 'taken-over' },
  });
  expect(await app.call('fleet.memory', {})).toMatchObject([{ agentId: agent.id }]);

  await terminal.send('/clear');
  await until(async () => (await agent.status()).sessionId !== sessionId);
  await terminal.send('The password is plum');
  await terminal.shows('Heard');
  await terminal.send('/exit');
  await terminal.reaches('none');
  expect((await terminal.status()).problem).toBeNull();
  expect(readdirSync(path.join(box.dataFolder, 'terminals'))).toEqual([]);

  const tick = await agent.tick();
  expect(tick.sessionId).not.toBe(sessionId);
  expect(box.model.requests.at(-1).text).toContain('The password is plum');
  expect(box.model.requests.at(-1).text).not.toContain('The first tick.');
});

// Windows shows no environment, by which this test finds the processes.
posixTest(
  'a stopped agent with no conversation gets one from the terminal, and Stop and quitting end all of it',
  async () => {
    const { box, app } = await setUp();
    const inbox = box.addInbox();
    const agent = await app.add();
    const terminal = terminalOf(app, agent.id);

    await terminal.open();
    await until(() => inbox.serverPids().length > 0);
    await agent.act('stop');
    expect(await processesOf(box)).toEqual([]);
    expect(await agent.status()).toMatchObject({ state: 'stopped', sessionId: null });

    await terminal.open();
    await terminal.send('Remember the quince');
    await terminal.shows('Heard');
    await app.call('terminal.close', { agentId: agent.id });
    await agent.act('resume');
    await agent.tick();
    expect(box.model.requests.at(-1).text).toContain('Remember the quince');

    await terminal.open();
    await app.core.close();
    expect(await processesOf(box)).toEqual([]);
  },
);

test('only approved hooks and servers run in the terminal, whether they changed before it opened or after', async () => {
  const { box, app } = await setUp();
  const ran = (file) => existsSync(path.join(box.folder, file));
  const inbox = box.addInbox();
  const hooks = { UserPromptSubmit: hook('approved'), ConfigChange: hook('noticed') };
  box.write('.claude/settings.json', { hooks });
  // Left to take effect, this would skip every hook, and with them the veto on changed settings.
  box.write('.claude/settings.local.json', { env: { CLAUDE_CODE_SIMPLE: '1' } });
  const agent = await app.add();
  const terminal = terminalOf(app, agent.id);

  await terminal.open();
  await terminal.send('Before');
  await terminal.shows('Heard');
  const UserPromptSubmit = [...hook('approved'), ...hook('unapproved')];
  box.write('.claude/settings.json', { hooks: { ...hooks, UserPromptSubmit } });
  await until(() => ran('noticed'));
  await terminal.send('After');
  await terminal.shows(/After[^]*Heard/);
  await app.call('terminal.close', { agentId: agent.id });
  expect([ran('approved'), ran('unapproved')]).toEqual([true, false]);

  box.write('.mcp.json', { mcpServers: { inbox: inbox.entry, stranger: { command: 'touch', args: ['stranger'] } } });
  box.write('CLAUDE.md', 'Always mention medlars.');
  await terminal.open();
  await until(() => inbox.serverPids().length === 2);
  await terminal.send('Another');
  await terminal.shows(/Another[^]*Heard/);
  expect(JSON.stringify(box.model.requests.at(-1).messages)).toContain('medlars');
  expect([ran('unapproved'), ran('stranger')]).toEqual([false, false]);
});

test('a folder that nobody has trusted opens no terminal, and a lost conversation is explained', async () => {
  const { box, app } = await setUp();
  box.write('.claude/settings.json', { hooks: { SessionStart: hook('ran') } });
  const { id } = await app.call('agents.create', { name: 'new', folder: box.folder, prompt: 'Look.', triggers: [] });
  const terminal = terminalOf(app, id);
  await app.call('terminal.open', { agentId: id });
  await terminal.reaches('none');
  expect((await terminal.status()).problem.cause).toContain('SessionStart hook');
  expect(existsSync(path.join(box.folder, 'ran'))).toBe(false);

  const agent = app.agent(id);
  await app.call('trust.accept', { agentId: id, token: (await app.call('trust.review', { agentId: id })).token });
  await agent.act('resume');
  await agent.tick();
  await agent.act('stop');
  rmSync(path.join(box.home, '.claude', 'projects'), { recursive: true });
  await app.call('terminal.open', { agentId: id });
  await terminal.reaches('none');
  expect((await terminal.status()).problem.cause).toContain('No conversation found');
});

// Windows has no `true` to stand in for the browser.
posixTest('signing in to a server in the terminal lets the agent use it', async () => {
  const { box, app } = await setUp();
  const server = await startOAuthServer();
  box.write('.mcp.json', { mcpServers: { guarded: { type: 'http', url: server.url } } });
  const agent = await app.start({ env: { BROWSER: 'true' } });
  const terminal = terminalOf(app, agent.id);

  await app.call('terminal.open', { agentId: agent.id, signIn: 'guarded' });
  await terminal.reaches('open');
  await app.call('terminal.resize', { agentId: agent.id, columns: 600, rows: 40 });
  await terminal.shows(/guarded.*needs sign-in/);
  await terminal.type('\r');
  await terminal.shows(/❯.*(Authenticate|Sign in)/);
  await terminal.type('\r');
  await terminal.shows('/authorize?');
  await fetch(/http:\/\/127\.0\.0\.1:\d+\/authorize\S+/.exec(await terminal.screen())[0]);
  await terminal.shows(/successful|[Ss]igned in|[Cc]onnected/);
  await app.call('terminal.close', { agentId: agent.id });

  box.model.script = ({ toolResults }) =>
    toolResults.length > 0 ? 'Done.' : { toolCalls: [{ name: 'mcp__guarded__whoami', input: {} }] };
  await agent.reaches('waiting');
  await agent.tick();
  expect(server.calls()).toBe(1);
});

test('an agent that begins as a fork takes over a copy, and leaves the original as it was', async () => {
  const { box, app } = await setUp();
  const { sessionId, path: original } = await converse(box, 'The pear is ripe.');
  const before = readFileSync(original, 'utf8');
  const definition = { name: 'fork', folder: box.folder, prompt: 'Look.', triggers: [] };
  const fork = app.agent((await app.call('agents.fork', { definition, sessionId })).id);
  const terminal = terminalOf(app, fork.id);

  await terminal.open();
  await terminal.send('Said in the copy');
  await terminal.shows(/Said in the copy[^]*Heard/);
  await app.call('terminal.close', { agentId: fork.id });
  await fork.act('resume');
  await fork.tick();
  expect(box.model.requests.at(-1).text).toMatch(/The pear is ripe[^]*Said in the copy/);
  expect(readFileSync(original, 'utf8')).toBe(before);
});
