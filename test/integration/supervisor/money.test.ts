import { expect, test } from 'vitest';
import { usageWindowHeaders } from '../../../electron/demo/model-reply.ts';
import { HOUR_MS } from '../../../shared/duration.ts';
import { movableClock } from '../../support/clock.ts';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

const usage = { inputTokens: 25_000, outputTokens: 1 };
const look = { name: 'Glob', input: { pattern: '*' } };
const endless = () => ({ toolCalls: [look], usage });

/** An agent that has run one tick of one reply, which tells what a reply costs. */
async function pricedAgent() {
  const box = await sandbox(() => ({ text: 'Done.', usage }));
  const app = await supervisor(box);
  const agent = await app.start();
  return { box, app, agent, replyUsd: (await agent.tick()).costUsd };
}

test('limits on a tick stop it within two replies, also when a subagent does the spending', async () => {
  const { box, agent, replyUsd } = await pricedAgent();
  const repliesIn = async (limits, reasonCode) => {
    const before = box.model.requests.length;
    await agent.update({ limits });
    expect(await agent.tick()).toMatchObject({ outcome: 'failed', reasonCode });
    return box.model.requests.length - before;
  };
  box.model.script = endless;
  expect(await repliesIn({ usdPerTick: 2.5 * replyUsd }, 'usd-per-tick')).toBeOneOf([3, 4]);
  expect(await repliesIn({ turnsPerTick: 3 }, 'turns-per-tick')).toBe(4);

  const subagent = { name: 'Agent', input: { description: 'Dig', prompt: 'Dig.', run_in_background: false } };
  box.model.script = ({ isSubagent }) => (isSubagent ? endless() : { toolCalls: [subagent], usage });
  expect(await repliesIn({ usdPerTick: 3.5 * replyUsd }, 'usd-per-tick')).toBeOneOf([4, 5]);
});

test('the daily limit cuts a tick short, holds through clear, restart, crash and relaunch, and ends at midnight', async () => {
  const clock = movableClock();
  clock.moveTo(new Date().setHours(12));
  const { box, app, agent, replyUsd } = await pricedAgent();
  box.model.script = endless;
  await agent.update({ limits: { usdPerDay: 3.5 * replyUsd }, triggers: [{ every: '100ms' }] });
  expect(await agent.tickNumber(2)).toMatchObject({ outcome: 'failed', reasonCode: 'usd-per-day' });
  const asked = box.model.requests.length;
  expect(asked).toBeOneOf([4, 5]);

  let pid = await agent.child();
  for (const action of ['clear', 'resume', 'restart'] as const) await agent.act(action);
  pid = await agent.child(pid);
  process.kill(pid, 'SIGKILL');
  await agent.child(pid);
  expect(await app.session.call('agents.act', { agentId: agent.id, action: 'wake' })).toMatchObject({
    problem: { code: 'held' },
  });
  await app.core.close();
  const relaunched = await supervisor(box);
  relaunched.core.continueAsLeft();
  const again = relaunched.agent(agent.id);
  expect(await again.hold('usd-per-day')).toMatchObject({
    offer: 'raise-today',
    until: new Date().setHours(24, 0, 0, 0),
  });
  await again.child();
  expect(box.model.requests).toHaveLength(asked);

  await relaunched.call('holds.answer', { agentId: agent.id, answer: 'raise-today' });
  await until(() => box.model.requests.length > asked);
  const { until: midnight } = await again.hold('usd-per-day');
  await again.act('pause');
  await again.reaches('paused');
  clock.moveTo(midnight + 1000);
  await until(async () => (await again.status()).holds.length === 0);
  expect(await again.status()).toMatchObject({ spentTodayUsd: 0, limitTodayUsd: 3.5 * replyUsd });
});

test("the fleet's limit holds every agent, and ends a child that has background work in flight", async () => {
  const { box, app, agent, replyUsd } = await pricedAgent();
  box.model.script = ({ toolResults }) =>
    toolResults.length > 0 ? 'Started.' : { toolCalls: [bash('sleep 600', { run_in_background: true })] };
  await agent.tick();
  const pid = await agent.child();

  const spender = await app.start({ name: 'spender' });
  await app.call('settings.set', { changes: { usdPerDay: 3.5 * replyUsd } });
  box.model.script = endless;
  expect(await spender.tick()).toMatchObject({ outcome: 'failed', reasonCode: 'fleet-usd-per-day' });
  await agent.hold('fleet-usd-per-day');
  await until(async () => (await alive([pid])).length === 0);
  expect(await agent.notes()).toContainEqual(expect.stringContaining('background work'));
});

test('ticksPerHour counts a sliding hour, across a relaunch', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  const agent = await app.start({ triggers: [{ every: '100ms' }], limits: { ticksPerHour: 2 } });
  expect(await agent.tickNumber(3)).toMatchObject({ outcome: 'skipped', reasonCode: 'held' });
  const [first] = await agent.ticks();
  await app.core.close();

  const relaunched = await supervisor(box);
  relaunched.core.continueAsLeft();
  expect((await relaunched.agent(agent.id).hold('ticks-per-hour')).until).toBe(first.startedAt + HOUR_MS);
  expect(box.model.requests).toHaveLength(2);
});

test('agents stop at their share of a subscription window, until the user ignores it', async () => {
  let used = 0.5;
  const resetsAt = Date.now() + HOUR_MS;
  const box = await sandbox(() => ({ text: 'Done.', headers: usageWindowHeaders(used, resetsAt) }), {
    payer: 'subscription',
  });
  const app = await supervisor(box);
  const agent = await app.start();
  await agent.tick();
  expect(await agent.status()).toMatchObject({ holds: [], payer: { kind: 'subscription' } });
  expect((await app.call('app.status', {})).usage).toMatchObject([{ name: 'five_hour', used: 0.5 }]);

  used = 0.83;
  expect(await agent.tick()).toMatchObject({ outcome: 'idle' });
  expect(await agent.hold('usage-share')).toMatchObject({
    offer: 'ignore-until-reset',
    cause: expect.stringContaining('83%'),
  });
  expect((await agent.act('resume')).state).toBe('held');
  await app.call('holds.answer', { agentId: agent.id, answer: 'ignore-until-reset' });
  await agent.tick();
  expect((await agent.status()).holds).toEqual([]);
});

test('ignoring one usage window leaves the others guarded, and paid extra usage is asked about anew', async () => {
  const resetsAt = Date.now() + HOUR_MS;
  const weekly = {
    'anthropic-ratelimit-unified-7d-utilization': '0.82',
    'anthropic-ratelimit-unified-7d-reset': String(Math.ceil((resetsAt + 100 * HOUR_MS) / 1000)),
  };
  const box = await sandbox(undefined, { payer: 'subscription' });
  const app = await supervisor(box);
  const agent = await app.start();
  const holdAfterTick = async (used, more = {}) => {
    box.model.script = () => ({
      text: 'Done.',
      headers: { ...usageWindowHeaders(used, resetsAt), ...weekly, ...more },
    });
    await agent.tick();
    const { cause } = await agent.hold('usage-share');
    await app.call('holds.answer', { agentId: agent.id, answer: 'ignore-until-reset' });
    return cause;
  };

  expect(await holdAfterTick(0.1)).toContain('82% of the weekly usage');
  expect(await holdAfterTick(0.97)).toContain('97% of the 5-hour usage');
  expect(await holdAfterTick(1, { 'anthropic-ratelimit-unified-overage-status': 'allowed' })).toContain(
    'billed as extra usage',
  );
  expect(await agent.status()).toMatchObject({ holds: [], payer: { label: 'subscription, extra usage' } });
});

test.each(['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'])(
  '%s over a login is asked about in the window, and told in a run',
  async (name) => {
    const box = await sandbox(undefined, { payer: 'subscription' });
    const definition = { triggers: [{ every: '1h' }], env: { [name]: 'sk-ant-a-stray-key-of-no-account' } };
    const window = await supervisor(box, { attended: true });
    const agent = await window.start(definition);
    expect(await agent.hold('payer-unconfirmed')).toMatchObject({
      offer: 'accept-payer',
      cause: expect.stringContaining(name),
    });
    expect(box.model.requests).toEqual([]);
    await window.call('holds.answer', { agentId: agent.id, answer: 'accept-payer' });
    expect(await agent.tickNumber(2)).toMatchObject({ outcome: 'idle' });
    await window.core.close();

    const unattended = await (
      await supervisor(box)
    ).start({ ...definition, name: 'other', env: { [name]: 'sk-ant-another-stray-key' } });
    expect(await unattended.tickNumber(1)).toMatchObject({ outcome: 'idle' });
    expect(await unattended.notes()).toContain(
      `Billed to an API key (${name}), which overrides your subscription login`,
    );
  },
);
