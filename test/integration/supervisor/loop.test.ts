import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

test('interval ticks share one process and one history, and each has its own cost', async () => {
  const box = await sandbox(() => ({ text: 'Nothing new.', usage: { inputTokens: 1000, outputTokens: 100 } }));
  const app = await supervisor(box);
  const agent = await app.start({ prompt: 'Check.', triggers: [{ every: '100ms' }] });
  const pid = await agent.child();
  await agent.tickNumber(3);
  await agent.act('pause');
  await agent.reaches('paused');

  expect((await agent.status()).pid).toBe(pid);
  expect(box.model.requests[2].prompts).toEqual(['Check.', 'Check.', 'Check.']);
  const [first, second, third] = await agent.ticks();
  expect(first).toMatchObject({ trigger: 'every', outcome: 'idle', promptVersion: 1, summary: 'Nothing new.' });
  expect(first.sessionId).toBe(box.model.requests[0].sessionId);
  expect(third).toMatchObject({ sessionId: first.sessionId, tokens: { input: 1000, output: 100 } });
  expect(first.costUsd).toBeGreaterThan(0);
  expect(third.costUsd).toBeCloseTo(first.costUsd, 9);
  expect(second.dueAt - first.endedAt).toBeGreaterThanOrEqual(90);
});

test('clear-session empties the history, keeps the MCP server and is removed', async () => {
  const box = await sandbox(
    calling([{ name: 'mcp__inbox__list_dms' }, bash('mkdir .orchestrator; touch .orchestrator/clear-session')]),
  );
  const inbox = box.addInbox();
  const agent = await (await supervisor(box)).start({ prompt: 'First task.' });
  const first = await agent.tick();
  const pid = await agent.child();

  box.model.script = calling([{ name: 'mcp__inbox__list_dms' }]);
  await agent.update({ prompt: 'Second task.' });
  const second = await agent.tick();

  expect(box.model.requests.at(-1).text).not.toContain('First task.');
  expect(box.model.requests.at(-1).toolResults).toMatchObject([{ text: '[]', isError: false }]);
  expect(second).toMatchObject({ outcome: 'idle', promptVersion: 2 });
  expect(second.sessionId).not.toBe(first.sessionId);
  expect(await alive(inbox.serverPids())).toHaveLength(1);
  expect(inbox.serverPids()).toHaveLength(1);
  expect((await agent.status()).pid).toBe(pid);
  expect(existsSync(`${box.folder}/.orchestrator/clear-session`)).toBe(false);
  expect(await agent.notes()).toContainEqual(expect.stringMatching(/^Conversation cleared at the agent's request/));
});

test('after tick, clear, tick and SIGKILL, the next request holds the second tick and not the first', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  const agent = await app.start({ prompt: 'One.' });
  const first = await agent.tick();
  await agent.act('clear');
  await agent.update({ prompt: 'Two.' });
  const second = await agent.tick();
  const pid = await agent.child();

  process.kill(pid, 'SIGKILL');
  await agent.child(pid);
  await agent.update({ prompt: 'Three.' });
  const third = await agent.tick();

  expect(box.model.requests.at(-1).prompts).toEqual(['Two.', 'Three.']);
  expect(third.sessionId).toBe(second.sessionId);
  expect(await agent.notes()).toContain('Process died (SIGKILL) · resuming the same conversation');

  await app.call('conversations.resume', { agentId: agent.id, sessionId: first.sessionId });
  await agent.tick();
  expect(box.model.requests.at(-1).prompts).toEqual(['One.', 'Three.']);
  expect(await app.call('conversations.list', { agentId: agent.id })).toMatchObject([
    { sessionId: second.sessionId, ticks: 2, endReason: 'Left for an earlier one' },
    { sessionId: first.sessionId, ticks: 2, endedAt: null },
  ]);
  const ticks = await agent.ticks();
  expect(ticks.reduce((sum, tick) => sum + tick.tokens.input, 0)).toBe(box.model.usage.inputTokens);
});

test("a background task's result does not end a tick, and is charged to the tick that started it", async () => {
  const box = await sandbox(calling([bash('until [ -e go ]; do sleep 0.05; done', { run_in_background: true })]));
  const agent = await (await supervisor(box)).start({ prompt: 'Build.' });
  const first = await agent.tick();

  const backgroundReply = Promise.withResolvers();
  const tickReply = Promise.withResolvers();
  box.model.script = ({ prompt }) =>
    prompt === 'Look.'
      ? { text: 'The tick itself.', stall: tickReply.promise, usage: { inputTokens: 200 } }
      : { text: 'The build finished.', stall: backgroundReply.promise, usage: { inputTokens: 7000 } };
  box.write('go', '');
  await until(() => box.model.requests.length === 3);
  await agent.update({ prompt: 'Look.' });
  await agent.act('wake');
  await agent.reaches('working');
  backgroundReply.resolve();

  const background = await until(async () =>
    (await agent.entries()).find(({ entry }) => entry.kind === 'background' && entry.outcome),
  );
  expect(background.entry).toMatchObject({ summary: 'The build finished.' });
  expect(await agent.ticks()).toMatchObject([{ tokens: { input: first.tokens.input + 7000 } }]);
  tickReply.resolve();
  expect(await agent.tickNumber(2)).toMatchObject({ summary: 'The tick itself.', tokens: { input: 200 } });
});

test('the control files mark work, reset the process, and follow a cd; a stale did-work is discarded', async () => {
  const box = await sandbox();
  const agent = await (await supervisor(box)).start();
  box.write('.orchestrator/did-work', '');
  expect(await agent.tick()).toMatchObject({ outcome: 'idle' });

  box.model.script = calling([
    { name: 'Write', input: { file_path: `${box.folder}/.orchestrator/did-work`, content: '' } },
  ]);
  const worked = await agent.tick();
  expect(worked).toMatchObject({ outcome: 'worked', reasonCode: 'did-work' });
  expect(existsSync(`${box.folder}/.orchestrator/did-work`)).toBe(false);

  const pid = await agent.child();
  box.model.script = calling([bash('mkdir -p sub/.orchestrator && cd sub'), bash('touch .orchestrator/reset-session')]);
  await agent.tick();
  await agent.child(pid);
  box.model.script = () => 'Done.';
  expect((await agent.tick()).sessionId).not.toBe(worked.sessionId);
  expect(box.model.requests.at(-1).prompts).toHaveLength(1);
  expect(existsSync(`${box.folder}/sub/.orchestrator/reset-session`)).toBe(false);
});

test('every-tick clears after each tick, and never ignores the agent but not a person', async () => {
  const box = await sandbox();
  const agent = await (await supervisor(box)).start({ clear: 'every-tick' });
  const historyAfterTick = async () => (await agent.tick(), box.model.requests.at(-1).prompts.length);
  expect([await historyAfterTick(), await historyAfterTick()]).toEqual([1, 1]);
  const pid = await agent.child();

  await agent.update({ clear: 'never', clearAtTokens: 1 });
  await agent.tick();
  box.write('.orchestrator/clear-session', '');
  expect(await historyAfterTick()).toBe(2);
  expect(existsSync(`${box.folder}/.orchestrator/clear-session`)).toBe(false);
  await agent.act('clear');
  expect(await historyAfterTick()).toBe(1);

  await agent.update({ clear: 'on-request', clearAtTokens: 50_000 });
  box.model.script = () => ({ text: 'Big.', usage: { inputTokens: 10_000, cacheReadTokens: 45_000 } });
  expect([await historyAfterTick(), await historyAfterTick()]).toEqual([2, 1]);
  expect(await agent.notes()).toContain('Conversation cleared at its size limit · 55,000 tokens dropped');
  expect((await agent.status()).pid).toBe(pid);
});

test('an agent that was running carries on after a relaunch, and one that was stopped stays stopped', async () => {
  const box = await sandbox();
  const first = await supervisor(box);
  const running = await first.start({ triggers: [{ every: '100ms' }] });
  const stopped = await first.add({ name: 'other' });
  const { sessionId } = await running.tickNumber(1);
  const pid = await running.child();
  await first.core.close();
  expect(await alive([pid])).toEqual([]);

  const second = await supervisor(box);
  const agent = second.agent(running.id);
  const before = await agent.ticks();
  expect(await agent.status()).toMatchObject({ state: 'stopped', want: 'running' });
  second.core.continueAsLeft();
  const next = await until(async () =>
    (await agent.ticks()).slice(before.length).find((tick) => tick.outcome === 'idle'),
  );

  expect(next.sessionId).toBe(sessionId);
  expect((await agent.ticks()).slice(0, before.length)).toEqual(before);
  expect(await second.agent(stopped.id).status()).toMatchObject({ state: 'stopped', pid: null });
});
