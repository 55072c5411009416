import { expect, test } from 'vitest';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

/** About $0.10 a reply. */
const usage = { inputTokens: 25_000, outputTokens: 1 };
const endless = { toolCalls: [{ name: 'Glob', input: { pattern: '*' } }], usage };
const SUBAGENT = { name: 'Agent', input: { description: 'Dig', prompt: 'DIG' } };
const WORKFLOW = {
  name: 'Workflow',
  input: { script: "export const meta = {name:'x',description:'y'};\nawait agent('DIG');" },
};

/** A model whose first reply is this call, and which never stops in anything that the call starts. */
const starting = (call) => (request) => {
  if (!request.text.includes('Tick.')) return endless;
  return request.toolResults.length === 0 ? { toolCalls: [call] } : 'Started.';
};
const backgroundRow = (agent) =>
  until(async () => (await agent.entries()).find(({ entry }) => entry.kind === 'background' && entry.outcome)?.entry);
const dearReplies = (box) => Math.floor(box.model.usage.inputTokens / usage.inputTokens);

test('a clear that waits behind a background turn does not shield it from the daily limit', async () => {
  const lastReply = Promise.withResolvers();
  const box = await sandbox(() => {
    const asked = box.model.requests.length;
    if (asked === 1) return { toolCalls: [bash('until [ -e go ]; do sleep 0.05; done', { run_in_background: true })] };
    return asked === 2 ? { text: 'Started it.', stall: lastReply.promise } : endless;
  });
  const agent = await (await supervisor(box)).start({ clear: 'every-tick', limits: { usdPerDay: 0.3 } });
  const pid = await agent.child();
  await agent.act('wake');
  await until(() => box.model.requests.length === 2);
  box.write('go', '');
  await until(async () =>
    (await agent.entries()).some(({ events }) => events.some(({ status }) => status === 'completed')),
  );
  lastReply.resolve();

  expect(await backgroundRow(agent)).toMatchObject({ outcome: 'failed', reasonCode: 'held' });
  await until(async () => (await alive([pid])).length === 0);
  expect(dearReplies(box)).toBeOneOf([3, 4]);
});

test.each([
  ['subagent', SUBAGENT],
  ['workflow', WORKFLOW],
])('a background %s is metered as it goes, and is held to the limit of its tick', async (_kind, call) => {
  const box = await sandbox(starting(call));
  const agent = await (await supervisor(box)).start({ limits: { usdPerTick: 0.55 } });
  await agent.tick();

  await until(async () => (await agent.entries()).some(({ entry }) => entry.reasonCode === 'usd-per-tick'));
  await agent.act('stop');
  expect(dearReplies(box)).toBeOneOf([6, 7]);
  const charged = (await agent.entries()).reduce((sum, { entry }) => sum + entry.tokens.input, 0);
  expect(charged).toBeGreaterThanOrEqual(box.model.usage.inputTokens - usage.inputTokens);
});

test('a forked skill, whose replies are not reported, is metered too', async () => {
  const box = await sandbox(() => endless);
  box.write('.claude/skills/dig/SKILL.md', '---\nname: dig\ndescription: Digs\ncontext: fork\n---\nDIG');
  const agent = await (await supervisor(box)).start({ prompt: '/dig', limits: { usdPerTick: 0.25 } });
  expect(await agent.tick()).toMatchObject({ outcome: 'failed', reasonCode: 'usd-per-tick' });
  expect(dearReplies(box)).toBeOneOf([3, 4]);
});

test('background work shows in the status, and Interrupt or silence ends its row', async () => {
  const tickEnded = { current: Promise.withResolvers() };
  const box = await sandbox(async (request) => {
    if (!request.isSubagent)
      return request.toolResults.length === 0 && request.prompt === 'Tick.' ? { toolCalls: [SUBAGENT] } : 'Sent.';
    await tickEnded.current.promise;
    return request.toolResults.length === 0 ? endless : { text: 'Hanging here', stall: true };
  });
  const agent = await (await supervisor(box)).start();
  const rows = async () =>
    (await agent.entries()).filter(({ entry }) => entry.kind === 'background').map(({ entry }) => entry);
  const startWork = async () => {
    tickEnded.current = Promise.withResolvers();
    const { number, costUsd } = await agent.tick();
    tickEnded.current.resolve();
    await until(async () => (await agent.tickNumber(number)).costUsd > costUsd);
  };

  await startWork();
  await until(async () => (await agent.status()).reason === 'Background work is running');
  await agent.act('interrupt');
  expect(await backgroundRow(agent)).toMatchObject({ outcome: 'interrupted' });

  await agent.act('clear');
  await startWork();
  await agent.update({ limits: { silence: '500ms' } });
  await until(async () => (await rows()).at(-1).reasonCode === 'silence');
});
