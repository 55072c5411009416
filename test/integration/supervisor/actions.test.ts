import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { stalling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

async function agentInMidTick() {
  const box = await sandbox(stalling);
  const app = await supervisor(box);
  const agent = await app.start();
  const stallATick = async () => {
    const asked = box.model.requests.length;
    box.model.script = stalling;
    await agent.act('wake');
    await until(() => box.model.requests.length > asked);
    box.model.script = () => 'Done.';
  };
  await stallATick();
  return { box, app, agent, stallATick, pid: await agent.child() };
}

test('Interrupt keeps the child, Restart keeps the conversation, and Stop leaves no process', async () => {
  const { box, app, agent, stallATick, pid } = await agentInMidTick();
  await agent.act('interrupt');
  const { sessionId, ...interrupted } = await agent.tickNumber(1);
  expect(interrupted).toMatchObject({ outcome: 'interrupted', reasonCode: 'interrupt' });
  expect(await agent.reaches('waiting')).toMatchObject({ pid });

  await stallATick();
  await agent.act('restart');
  const restarted = await agent.child(pid);
  expect(await agent.tickNumber(2)).toMatchObject({ outcome: 'interrupted', reasonCode: 'restart' });
  expect(await alive([pid])).toEqual([]);

  await stallATick();
  await app.call('agents.say', { agentId: agent.id, text: 'Delete it all.' });
  expect(await agent.act('stop')).toMatchObject({ state: 'stopped', pid: null });
  expect(await alive([restarted])).toEqual([]);
  expect(await agent.tickNumber(3)).toMatchObject({ outcome: 'interrupted', reasonCode: 'stop', sessionId });
  expect(await agent.act('stop')).toMatchObject({ state: 'stopped' });
  expect(await app.session.call('agents.act', { agentId: agent.id, action: 'wake' })).toMatchObject({
    problem: { code: 'stopped', remedy: 'Resume it first.' },
  });

  await agent.act('resume');
  expect(await agent.tick()).toMatchObject({ outcome: 'idle', sessionId });
  expect(box.model.requests.at(-1).text).not.toContain('Delete it all.');
  expect(await agent.notes()).toContain('Not sent, because of the stop: Delete it all.');
});

test('a running tick keeps its prompt, wakes merge into one, and Pause and Clear wait for it', async () => {
  const reply = Promise.withResolvers();
  const box = await sandbox(() => ({ text: 'Slow reply', stall: reply.promise }));
  const app = await supervisor(box);
  const agent = await app.start({ prompt: 'Old.', triggers: [{ every: '100ms' }] });
  await until(() => box.model.requests.length === 1);

  await app.call('prompt.set', { agentId: agent.id, prompt: 'New.' });
  for (const action of ['pause', 'wake', 'wake', 'clear'] as const) await agent.act(action);
  expect(await agent.status()).toMatchObject({ state: 'working', want: 'paused', queued: ['clear', 'tick'] });
  reply.resolve();
  await agent.tickNumber(2);

  expect(await agent.reaches('paused')).toMatchObject({ nextTickAt: null });
  expect(await agent.ticks()).toMatchObject([
    { outcome: 'idle', promptVersion: 1, trigger: 'every' },
    { outcome: 'idle', promptVersion: 2, trigger: 'wake' },
  ]);
  expect(box.model.requests.map(({ prompts }) => prompts)).toEqual([['Old.'], ['New.']]);
  expect(await app.call('prompt.versions', { agentId: agent.id })).toMatchObject([
    { version: 2, text: 'New.', ticks: 1 },
    { version: 1, text: 'Old.', ticks: 1 },
  ]);
  expect(await app.session.call('prompt.set', { agentId: agent.id, prompt: ' \n' })).toMatchObject({
    problem: { code: 'bad-input' },
  });
});

test("a person's message runs in place of the tick as a turn with no tick, and a conversation can be compacted", async () => {
  const { box, app, agent } = await agentInMidTick();
  await app.call('agents.say', { agentId: agent.id, text: 'What is new?', instead: true });
  const ended = (kind) =>
    until(async () => (await agent.entries()).find(({ entry }) => entry.kind === kind && entry.outcome));

  expect((await ended('message')).events).toMatchObject([
    { type: 'message', text: 'What is new?' },
    { text: 'Done.' },
    { type: 'result' },
  ]);
  expect(box.model.requests.at(-1).prompt).toBe('What is new?');
  await app.call('conversations.compact', { agentId: agent.id });
  const compact = await ended('compact');
  expect(compact.events).toContainEqual(expect.objectContaining({ type: 'compaction', trigger: 'manual' }));
  expect(compact.entry.costUsd).toBeGreaterThan(0);
  expect(await agent.ticks()).toMatchObject([{ outcome: 'interrupted' }]);
});

test('a conversation that cannot be resumed gives way to a fresh one, once and visibly', async () => {
  const box = await sandbox();
  const agent = await (await supervisor(box)).start();
  const first = await agent.tick();
  await agent.act('stop');
  rmSync(`${box.env.CLAUDE_CONFIG_DIR}/projects`, { recursive: true });

  await agent.act('resume');
  const second = await agent.tick();
  expect(second.outcome).toBe('idle');
  expect(second.sessionId).not.toBe(first.sessionId);
  expect((await agent.notes()).filter((note) => /could not be resumed|died/.test(note))).toEqual([
    expect.stringContaining(`No conversation found with session ID: ${first.sessionId}`),
  ]);
});

test('agents tick side by side, and no more work at once than the setting allows, in turn', async () => {
  let running = 0;
  let mostRunning = 0;
  const bothStarted = Promise.withResolvers();
  const box = await sandbox(async () => {
    mostRunning = Math.max(mostRunning, ++running);
    await bothStarted.promise;
    running -= 1;
    return 'Done.';
  });
  const app = await supervisor(box);
  await app.call('settings.set', { changes: { maxWorking: 2 } });
  const agents = await Promise.all(
    ['a', 'b', 'c'].map((name) => app.start({ name, prompt: name, triggers: [{ every: '100ms' }] })),
  );
  await until(
    async () =>
      running === 2 && (await app.call('agents.list', {})).some(({ reason }) => reason === 'Waiting for a free slot'),
  );
  bothStarted.resolve();

  const ticks = await Promise.all(agents.map((agent) => agent.tickNumber(3)));
  expect(mostRunning).toBe(2);
  expect(new Set(ticks.map(({ sessionId }) => sessionId)).size).toBe(3);
  expect(box.model.requests.every(({ prompts }) => new Set(prompts).size === 1)).toBe(true);
});

test('removing an agent in mid-tick ends its child and deletes its history, but not what it spent today', async () => {
  const { app, agent, stallATick, pid } = await agentInMidTick();
  await agent.act('interrupt');
  await agent.tickNumber(1);
  await agent.tick();
  await stallATick();
  await app.call('agents.remove', { agentId: agent.id });

  expect(await alive([pid])).toEqual([]);
  expect(await app.call('agents.list', {})).toEqual([]);
  expect(await agent.ticks()).toEqual([]);
  expect((await app.call('app.status', {})).spentTodayUsd).toBeGreaterThan(0);
  expect(app.pushes.at(-1)).toEqual({ type: 'agent-removed', agentId: agent.id });
});
