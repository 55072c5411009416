import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { posixTest } from '../../support/posix-test.ts';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

const LIST = { tool: 'mcp__inbox__list_dms' };
const calling = (name, input = {}) => ({ toolCalls: [{ name, input }] });
const outcomesOf = async (agent) => (await agent.ticks()).map(({ outcome }) => outcome);

test('200 gated polls, 5 of them with work, make exactly 5 ticks reach the model', async () => {
  const box = await sandbox(({ prompts, toolResults }) => {
    const id = /"id":"([^"]+)"/.exec(prompts.at(-2))[1];
    return toolResults.length === 0 ? calling('mcp__inbox__send_dm', { id, text: 'Hello' }) : 'Answered.';
  });
  const inbox = box.addInbox();
  const app = await supervisor(box);
  const agent = await app.start({ triggers: [{ every: '100ms' }], gate: LIST, keepWarm: 0 });
  const pid = await agent.child();
  for (let sent = 0; sent < 5; sent += 1) {
    await agent.tickNumber(20 + sent * 35);
    inbox.receive('ada', `Question ${sent}`);
    await until(() => inbox.sent().length > sent);
  }
  await agent.tickNumber(200);
  await agent.act('pause');

  const outcomes = await outcomesOf(agent);
  expect(outcomes.filter((outcome) => outcome !== 'skipped')).toEqual(Array(5).fill('worked'));
  expect(box.model.requests).toHaveLength(10);
  expect((await agent.status()).pid).toBe(pid);
  const { avoided } = await app.call('triggers.status', { agentId: agent.id });
  expect(avoided.total).toBe(outcomes.length - 5);
  const { items } = await app.call('timeline.page', { agentId: agent.id });
  expect(items.filter(({ type }) => type === 'quiet')).toHaveLength(6);
});

test('idle ticks bring a suggested gate, which can be tested on a parked agent, and bad gates say why', async () => {
  const box = await sandbox(({ toolResults }) => (toolResults.length === 0 ? calling(LIST.tool) : 'Nothing new.'));
  const inbox = box.addInbox();
  const app = await supervisor(box);
  const agent = await app.add({ tools: { default: 'allow', off: ['mcp__inbox__send_dm'] } });
  const agentId = agent.id;
  const check = (gate) => app.call('gate.test', { agentId, gate });
  await expect(check(LIST)).rejects.toThrow(/not running/);
  await agent.act('resume');
  const ticks = [await agent.tick(), await agent.tick(), await agent.tick()];
  const { suggestion } = await app.call('triggers.status', { agentId });
  const savedUsd = expect.closeTo(
    ticks.reduce((sum, { costUsd }) => sum + costUsd, 0),
    8,
  );
  expect(suggestion).toEqual({ gate: { ...LIST, arguments: {} }, idleTicks: 3, savedUsd });

  await agent.update({ keepWarm: 0 });
  await agent.reaches('parked');
  expect(await check(suggestion.gate)).toMatchObject({ verdict: 'quiet', output: '[]' });
  await agent.update({ gate: suggestion.gate });
  const long = 'word '.repeat(60_000);
  inbox.receive('ada', long);
  const [{ id }] = inbox.unanswered();
  expect(await check(LIST)).toMatchObject({ verdict: 'work', output: expect.stringContaining('ada') });
  const read = { tool: 'mcp__inbox__read_dm', arguments: { id } };
  // Too long for the CLI to hand over whole.
  expect(await check({ ...read, pattern: 'word "' })).toMatchObject({ verdict: 'work' });
  for (const [gate, reason] of [
    [{ ...read, arguments: { id: 'none' } }, /no message none/],
    [{ tool: 'mcp__inbox__send_dm', arguments: { id, text: 'Hi' } }, /is off/],
    [{ tool: 'mcp__nowhere__list' }, /nowhere/],
    [{ tool: 'mcp__inbox__nothing' }, /nothing/],
  ]) {
    expect(await check(gate)).toMatchObject({ verdict: 'failed', reason: expect.stringMatching(reason) });
  }
  expect(inbox.sent()).toEqual([]);
  expect(box.model.requests).toHaveLength(6);
});

// These gates are written for sh, and Windows' shell is cmd.exe.
posixTest('"changed" loses no work to a failed tick or a relaunch, and a broken gate is a failure', async () => {
  const box = await sandbox();
  box.write('state.txt', 'first');
  box.write('.env', 'STATE_FILE=state.txt');
  const first = await supervisor(box);
  const gate = { command: 'cat "$STATE_FILE" || exit 3', changed: true };
  let agent = await first.start({ triggers: [{ every: '100ms' }], gate, envFile: '.env' });
  await agent.tickNumber(3);
  await first.core.close();

  const second = await supervisor(box);
  agent = second.agent(agent.id);
  second.core.continueAsLeft();
  await agent.tickNumber((await agent.ticks()).length + 3);
  box.model.script = async () => ((await outcomesOf(agent)).includes('failed') ? 'Done.' : { status: 402 });
  box.write('next.txt', 'second');
  box.write('.env', 'STATE_FILE=next.txt');
  await until(async () => (await outcomesOf(agent)).join().includes('failed,idle,skipped'));
  const shown = box.model.requests.map(({ text }) => [...text.matchAll(/source="gate">\n(\w+)/g)].at(-1)[1]);
  expect(shown.join()).toMatch(/^first(,second){2,}$/);

  box.write('.env', 'STATE_FILE=missing.txt');
  const broken = await until(async () => (await agent.ticks()).find(({ reasonCode }) => reasonCode === 'gate-failed'));
  expect(broken).toMatchObject({ outcome: 'failed', reason: expect.stringMatching(/exited with 3.*No such file/) });
  expect((await agent.tick()).outcome).toBe('idle');
});

posixTest('a parked agent has no process, keeps checking its gate, and wakes with its history', async () => {
  const box = await sandbox(() => 'I remember the heron.');
  const inbox = box.addInbox();
  const app = await supervisor(box);
  const agent = await app.start();
  const before = await agent.tick();
  const pids = [await agent.child(), ...inbox.serverPids()];
  await agent.update({ keepWarm: '100ms', triggers: [{ every: '100ms' }], gate: { command: 'rm work 2>/dev/null' } });
  await agent.reaches('parked');
  await until(async () => (await alive(pids)).length === 0);
  await agent.tickNumber((await agent.ticks()).length + 3);
  expect(await agent.status()).toMatchObject({ state: 'parked', pid: null });

  box.write('work', '');
  await until(() => box.model.requests.length === 2);
  expect(box.model.requests[1]).toMatchObject({ sessionId: before.sessionId, text: expect.stringContaining('heron') });
  expect(existsSync(join(box.folder, 'work'))).toBe(false);
});

test('with keepWarm 0 each tick has a fresh process, unless a background task keeps it warm', async () => {
  let input = { command: 'echo $CLAUDE_PID' };
  const box = await sandbox(({ prompt, toolResults }) =>
    prompt === 'Tick.' && toolResults.length === 0 ? calling('Bash', input) : 'Done.',
  );
  const app = await supervisor(box);
  const agent = await app.start({ keepWarm: 0, clear: 'every-tick' });
  const ticks = [await agent.tick(), await agent.tick()];
  const pids = box.model.requests.flatMap(({ toolResults }) => toolResults.map(({ text }) => Number(text)));
  expect([new Set(pids).size, new Set(ticks.map(({ sessionId }) => sessionId)).size]).toEqual([2, 2]);

  input = { command: 'until test -e finish; do sleep 0.1; done', run_in_background: true };
  await agent.tick();
  expect((await agent.reaches('waiting')).pid).not.toBeNull();
  box.write('finish', '');
  await agent.reaches('parked');
});

// Windows shows no environment, by which a server's process is found.
posixTest('a tool gate finds work again after its server has died', async () => {
  const box = await sandbox();
  const inbox = box.addInbox();
  const app = await supervisor(box);
  const agent = await app.start({ triggers: [{ every: '100ms' }], gate: LIST });
  await agent.tickNumber(1);
  process.kill(inbox.serverPids()[0], 'SIGKILL');
  inbox.receive('ada', 'Are you there?');
  await until(() => inbox.serverPids().length > 1 && box.model.requests.length > 0);
  expect(box.model.requests[0].text).toContain('ada');
});
