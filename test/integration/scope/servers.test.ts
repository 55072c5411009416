import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from 'node-pty';
import { expect, onTestFinished, test } from 'vitest';
import { readProcessTable } from '../../../electron/core/process/process-table.ts';
import { startOAuthServer } from '../../support/oauth-server.ts';
import { posixTest } from '../../support/posix-test.ts';
import { alive } from '../../support/processes.ts';
import { freePort, serveEverything } from '../../support/reference-servers.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';
import { call, scoped, tracedServer } from './scoped-agent.ts';

async function agentWith(box, mcpServers, fields = {}) {
  box.write('.mcp.json', { mcpServers });
  const app = await supervisor(box);
  return { app, agent: scoped(box, app, await app.start(fields)) };
}

/** A zombie still answers a signal, and so still looks alive to the supervisor. */
function isReaped(pid) {
  try {
    return !process.kill(pid, 0);
  } catch {
    return true;
  }
}

test('a save applies to the running child, and untouched servers keep their process', async () => {
  const box = await sandbox();
  const [kept, added] = [tracedServer(box, 'kept'), tracedServer(box, 'added')];
  const { app, agent } = await agentWith(box, { kept: kept.entry });
  const first = await agent.tickWith([call('mcp__kept__look')]);
  const pid = await agent.child();

  box.write('sub folder/file', '');
  const entry = { ...added.entry, cwd: 'sub folder' };
  await agent.save({ kept: kept.entry, added: entry });
  const second = await agent.tickWith([call('mcp__added__send')]);
  expect([first.outcome, second.outcome]).toEqual(['idle', 'worked']);
  expect(readFileSync(join(added.folder, 'ran-send'), 'utf8')).toBe(join(box.folder, 'sub folder'));

  await agent.save({ kept: kept.entry, added: { ...entry, disabled: true } });
  await until(async () => (await alive(added.pids())).length === 0);
  kept.addTool();
  const newTools = async () =>
    (await agent.server('kept', 'connected')).tools.filter(({ isNew }) => isNew).map(({ name }) => name);
  await until(async () => (await newTools()).join() === 'mcp__kept__added_later');
  await app.call('scope.acknowledge', { agentId: agent.id, tools: await newTools() });

  expect(await agent.status()).toMatchObject({ pid, sessionId: first.sessionId });
  expect([kept.pids().length, await newTools(), await agent.review()]).toEqual([1, [], null]);
  await agent.server('added', 'disabled');

  await app.call('mcp.test', { agentId: agent.id, server: 'kept' });
  await agent.act('stop');
  expect((await agent.server('kept', 'not-running')).tools).toContainEqual(
    expect.objectContaining({
      label: 'files.delete',
      hint: 'destructive',
      description: 'Leaves the file ran-files.delete',
    }),
  );
  const { servers } = await agent.save({ renamed: kept.entry });
  expect(servers[0].tools[0]).toMatchObject({ name: 'mcp__renamed__look', calls: 1 });
});

// Windows shows no environment of another process, so there a dead server goes unnoticed.
posixTest(
  'a dead server is restarted before a tick, holds ticks while it cannot be, and holds none once optional',
  async () => {
    const box = await sandbox();
    const server = tracedServer(box, 'a');
    const { agent } = await agentWith(box, { s: server.entry });
    const kill = async () => {
      const pid = server.pids().at(-1);
      process.kill(pid, 'SIGKILL');
      await until(() => isReaped(pid));
    };
    const pid = await agent.child();
    await kill();
    await agent.tickWith([]);
    expect(server.pids()).toHaveLength(2);

    server.break();
    await kill();
    expect(await agent.tick()).toMatchObject({
      outcome: 'skipped',
      reason: expect.stringContaining('The server s is down'),
    });
    const hold = await agent.hold('server-down');
    await until(async () => (await agent.hold('server-down')).retryAt >= hold.retryAt + 2000);
    expect(box.model.requests).toHaveLength(1);
    server.mend();
    expect((await agent.tickNumber(3)).outcome).toBe('idle');

    await agent.update({ optionalServers: ['s'] });
    server.break();
    await kill();
    expect((await agent.tick()).outcome).toBe('idle');
    expect((await agent.server('s', 'failed')).optional).toBe(true);
    expect((await agent.status()).pid).toBe(pid);
  },
);

test('a remote server that goes away holds ticks until it is back', async () => {
  const box = await sandbox();
  const port = await freePort();
  const remote = await serveEverything('streamableHttp', port);
  const { agent } = await agentWith(box, { remote: { type: 'streamable-http', url: remote.url } });
  const echo = [call('mcp__remote__echo', { message: 'hello' })];
  expect((await agent.tickWith(echo)).results[0].text).toContain('hello');

  await remote.stop();
  await agent.server('remote', 'failed');
  await agent.hold('server-down');
  await serveEverything('streamableHttp', port);
  await agent.act('resume');
  await agent.reaches('waiting');
  expect((await agent.tickWith(echo)).results[0].text).toContain('hello');
});

test('an unset variable holds the agent until the env file has it, and no secret is shown or stored in the history', async () => {
  const box = await sandbox();
  const server = tracedServer(box, 'a');
  box.write('.env', '');
  const entry = {
    ...server.entry,
    args: [...server.entry.args, '--token', 'FAKE-SECRET-ARG'],
    env: { SERVER_KEY: '${KEY}', OTHER: 'FAKE-SECRET-ENV' },
  };
  const { app, agent } = await agentWith(box, { s: entry }, { envFile: '.env' });
  expect((await agent.hold('unset-variable')).cause).toContain('KEY is not set');
  await app.call('watch', { timelines: [agent.id], raw: [agent.id] });

  box.write('.env', 'KEY=FAKE-SECRET-FILE\n');
  await agent.act('resume');
  await agent.reaches('waiting');
  const { results } = await agent.tickWith([call('mcp__s__send'), bash('cat .mcp.json .env')]);
  expect(results.map(({ text }) => text).join()).toMatch(/FAKE-SECRET-FILE.*FAKE-SECRET-ARG/s);

  const { servers } = await agent.overview();
  const childPid = await agent.child();
  const { argv: commandLine } = await (await readProcessTable()).find(({ pid }) => pid === childPid).details();
  const exported = await app.call('agents.get', { agentId: agent.id });
  await app.core.close();
  const shown = JSON.stringify([
    app.pushes,
    servers,
    exported,
    commandLine,
    readFileSync(join(box.dataFolder, 'tickwork.log'), 'utf8'),
  ]);
  expect(
    app.pushes
      .filter(({ type }) => type === 'raw')
      .map(({ line }) => line.text)
      .join(),
  ).toContain('Ran with ••••••••');
  expect(shown).not.toContain('FAKE-SECRET');
});

test("a sign-in through claude's own OAuth flow carries over to the running agent", async () => {
  const box = await sandbox();
  const guarded = await startOAuthServer();
  box.write(join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), { enableAllProjectMcpServers: true });
  const { app, agent } = await agentWith(box, { guarded: { type: 'http', url: guarded.url } });
  const testIt = () => app.call('mcp.test', { agentId: agent.id, server: 'guarded' });
  expect((await agent.hold('server-needs-sign-in')).remedy).toContain('/mcp');
  expect((await testIt()).problem.code).toBe('server-needs-sign-in');

  // `claude mcp login` wants a terminal. The test is the browser.
  const options = { cwd: box.folder, env: { ...box.env, BROWSER: 'true' }, cols: 2000 };
  const login = spawn(box.claude, ['mcp', 'login', 'guarded'], options);
  let exitCode = null;
  login.onExit((exit) => (exitCode = exit.exitCode));
  onTestFinished(() => void (exitCode ?? login.kill()));
  let output = '';
  login.onData((chunk) => (output += chunk));
  const [address] = await until(() => /http:\/\/127\.0\.0\.1:\d+\/authorize[\w?&=%.~-]+(?=[^\w?&=%.~-])/.exec(output));
  await fetch(address);
  await until(() => exitCode !== null);
  expect(exitCode).toBe(0);

  expect((await testIt()).tools).toMatchObject([{ label: 'whoami', hint: 'read-only' }]);
  await agent.tickWith([call('mcp__guarded__whoami')]);
  expect(guarded.calls()).toBe(1);
});
