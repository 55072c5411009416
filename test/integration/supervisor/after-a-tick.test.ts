import { expect, test } from 'vitest';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

/** $0.05 a reply. */
const usage = { inputTokens: 25_000, outputTokens: 0 };
const say = { text: 'Done.', usage };
const look = { toolCalls: [{ name: 'Glob', input: { pattern: '*' } }], usage };
const subagent = { name: 'Agent', input: { description: 'Dig', prompt: 'DIG' } };
const workflow = {
  name: 'Workflow',
  input: { script: "export const meta = {name:'x',description:'y'};\nawait agent('DIG');" },
};
const command = (text) => bash(text, { run_in_background: true });
const isDigging = ({ prompts }) => !prompts.includes('Tick.');

/** A model that makes these calls in every other reply of its main thread, so again after each report. */
function repeating(calls, digging = () => say) {
  let replies = 0;
  return (request) => {
    if (isDigging(request)) return digging(request);
    return replies++ % 2 === 0 ? { toolCalls: calls, usage } : say;
  };
}

/** Once the child has been ended, for this reason. */
async function ended(agent, pid, reasonCode) {
  await until(async () => (await agent.entries()).some(({ entry }) => entry.reasonCode === reasonCode));
  await until(async () => (await alive([pid])).length === 0);
}

test("subagents that follow each other's reports share one tick's dollars, which show once, with that tick", async () => {
  const reply = Promise.withResolvers();
  const box = await sandbox(repeating([subagent], () => reply.promise));
  const app = await supervisor(box);
  const agent = await app.start({ limits: { usdPerTick: 0.5 } });
  const pid = await agent.child();
  const tick = await agent.tick();
  reply.resolve(say);
  await ended(agent, pid, 'usd-per-tick');
  await agent.act('stop');

  expect(box.model.requests.length).toBeLessThanOrEqual(13);
  const [{ costUsd }] = await agent.ticks();
  expect(costUsd).toBeGreaterThanOrEqual(0.5);
  const entries = (await agent.entries()).map(({ entry }) => entry);
  expect(entries.filter((entry) => entry.costUsd > 0)).toMatchObject([{ id: tick.id }]);
  expect(entries.find(({ kind }) => kind === 'background').reason).toContain('tick 1');
  expect((await agent.status()).spentTodayUsd).toBeCloseTo(costUsd);
  expect((await app.call('prompt.versions', { agentId: agent.id }))[0].costUsd).toBeCloseTo(costUsd);
  // `run --ticks` counts the pushes that end a tick.
  expect(
    app.pushes.filter(({ type, entry }) => type === 'entry' && entry.id === tick.id && entry.outcome),
  ).toHaveLength(1);
});

test.each([
  ['parallel subagents', repeating([subagent, subagent], () => look), null],
  ['a workflow', repeating([workflow], () => look), null],
  ['reports of commands', repeating([command('sleep 0.1')]), null],
  ['a Stop hook that wakes the model', () => say, { command: 'sleep 0.1; echo More >&2; exit 2', asyncRewake: true }],
])("the replies of %s count toward their tick's turns", async (_what, script, hook) => {
  const box = await sandbox(script);
  if (hook)
    box.write(`${box.home}/.claude/settings.json`, { hooks: { Stop: [{ hooks: [{ type: 'command', ...hook }] }] } });
  const agent = await (await supervisor(box)).start({ limits: { turnsPerTick: 6 } });
  await agent.tick();
  await until(async () => (await agent.entries()).some(({ entry }) => entry.reasonCode === 'turns-per-tick'));
  await agent.act('stop');
  expect(box.model.requests.length).toBeLessThanOrEqual(10);
});

test('later ticks and clears give old work no more time, and are not failed for it', async () => {
  const calls = [subagent];
  let ticksAnswered = 0;
  const box = await sandbox((request) => {
    if (request.isSubagent) return { toolCalls: [bash('sleep 0.2')] };
    return calls.length > 0 ? { toolCalls: calls.splice(0) } : { ...say, stall: ++ticksAnswered > 2 || undefined };
  });
  const app = await supervisor(box);
  const agent = await app.start({ triggers: [{ every: '100ms' }], clear: 'every-tick', limits: { tickTimeout: '4s' } });
  await ended(agent, await agent.child(), 'timeout');
  expect(await agent.tickNumber(3)).toMatchObject({ outcome: 'interrupted', reasonCode: 'background-limit' });
});

test("a command that spends nothing outlives its tick's time, and a later tick's subagent has a time of its own", async () => {
  const reply = Promise.withResolvers();
  const box = await sandbox(repeating([command('sleep 600')]));
  const agent = await (await supervisor(box)).start({ limits: { tickTimeout: '2s' } });
  const pid = await agent.child();
  const { startedAt } = await agent.tick();
  await until(() => Date.now() > startedAt + 2000);

  const calls = [subagent];
  box.model.script = ({ isSubagent }) => (isSubagent ? reply.promise : { ...say, toolCalls: calls.splice(0) });
  await agent.tick();
  reply.resolve(say);
  const { entry } = await until(async () =>
    (await agent.entries()).find(({ entry }) => entry.kind === 'background' && entry.outcome),
  );
  expect(entry).toMatchObject({ outcome: 'idle', reason: expect.stringContaining('tick 2') });
  expect((await agent.ticks()).map(({ tokens }) => tokens.input / usage.inputTokens)).toEqual([2, 4]);
  expect(await agent.child()).toBe(pid);
});

test('a paused agent finishes its running turn, and what that left in the background never reports', async () => {
  const lastReply = Promise.withResolvers();
  const box = await sandbox(({ toolResults }) =>
    toolResults.length === 0 ? { toolCalls: [command('sleep 600')] } : { ...say, stall: lastReply.promise },
  );
  const agent = await (await supervisor(box)).start();
  const pid = await agent.child();
  await agent.act('wake');
  await until(() => box.model.requests.length === 2);
  await agent.act('pause');
  lastReply.resolve();

  expect(await agent.tickNumber(1)).toMatchObject({ outcome: 'worked' });
  await ended(agent, pid, 'pause');
  expect(await agent.status()).toMatchObject({ state: 'paused' });
  expect(box.model.requests).toHaveLength(2);
});
