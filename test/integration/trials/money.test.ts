import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { confined, linuxTest as test } from '../../support/confined.ts';
import { bash, stalling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { DRAFT, trialsOf, workingFolderOf } from '../../support/trials.ts';
import { until } from '../../support/until.ts';

const USAGE = { inputTokens: 20_000, outputTokens: 100, cacheReadTokens: 0, cacheCreationTokens: 0 };
const priced = () => ({ text: 'Done.', usage: USAGE });
const endless = ({ toolResults }) => ({ toolCalls: [bash(`echo ${toolResults.length}`)], usage: USAGE });

async function afterTicks(count, fields = {}) {
  const { box, app, start } = await confined();
  const agent = await start({ sandbox: false, ...fields });
  box.model.script = priced;
  for (let done = 0; done < count; done += 1) await agent.tick();
  const [{ costUsd: tickUsd }] = await agent.ticks();
  return { box, app, agent, tickUsd, trials: trialsOf({ box, app }, agent.id) };
}

test('a trial costs what was estimated, and counts toward the day under its own name, also after a restart', async () => {
  const { box, app, agent, tickUsd, trials } = await afterTicks(2, { clear: 'never' });
  const plan = await app.call('trials.plan', { agentId: agent.id });

  const trial = await trials.ended((await trials.start({ last: 2 })).id);
  const { spentTodayUsd } = await agent.status();
  await app.core.close();
  const again = await supervisor(box);

  const twice = expect.closeTo(2 * tickUsd);
  expect(tickUsd).toBeGreaterThan(0.01);
  expect(plan).toMatchObject({ runs: 2, estimateUsd: twice, leftTodayUsd: expect.closeTo(10 - 2 * tickUsd) });
  expect(trial.costUsd).toEqual(twice);
  expect(spentTodayUsd).toBeCloseTo(4 * tickUsd);
  expect((await again.agent(agent.id).status()).spentTodayUsd).toBeCloseTo(4 * tickUsd);
  expect(await again.call('spending.totals', { edges: [0, Date.now() + 3_600_000] })).toMatchObject([
    [{ costUsd: twice, trialUsd: twice, tokens: { input: 4 * USAGE.inputTokens }, idle: 2 }],
  ]);
});

test("a trial that would use up the day's limit is refused, and one that reaches it is stopped", async () => {
  const { box, app, agent, tickUsd, trials } = await afterTicks(3);
  await agent.update({ limits: { usdPerDay: 4.5 * tickUsd } });
  const refused = await app.session.call('trials.start', { agentId: agent.id, prompt: DRAFT });
  expect(refused.problem.code).toBe('trial-over-limit');
  expect(box.model.requests).toHaveLength(3);

  await agent.update({ limits: { usdPerDay: 6.5 * tickUsd } });
  box.model.script = endless;
  const trial = await trials.ended((await trials.start({ last: 3 })).id);

  expect(trial.stopReason).toContain('daily limit');
  expect(trial.rows.map(({ cells }) => cells[1].outcome)).toEqual(['interrupted', 'interrupted', 'skipped']);
  expect(trial.costUsd).toBeLessThan(8 * tickUsd);
  expect((await app.call('trials.plan', { agentId: agent.id })).refusal.code).toBe('usd-per-day');
});

test('each run is held to the limits of a tick', async () => {
  const { box, agent, tickUsd, trials } = await afterTicks(1);
  const codeUnder = async (limits, script) => {
    await agent.update({ limits });
    box.model.script = script;
    return (await trials.ended((await trials.start()).id)).rows[0].cells[1].reasonCode;
  };
  expect(await codeUnder({ usdPerTick: 1.5 * tickUsd }, endless)).toBe('usd-per-tick');
  expect(await codeUnder({ usdPerTick: null, turnsPerTick: 2 }, endless)).toBe('turns-per-tick');
  expect(await codeUnder({ turnsPerTick: null, repeats: 3 }, () => ({ toolCalls: [bash('true')] }))).toBe('stuck');
  expect(await codeUnder({ tickTimeout: '2s' }, stalling)).toBe('timeout');
});

test('the live agent ticks while a trial runs, even with one working slot, and Stop ends the trial alone', async () => {
  const { box, app, agent, trials } = await afterTicks(1);
  await app.call('settings.set', { changes: { maxWorking: 1 } });
  box.model.script = (request) => (request.prompt === DRAFT ? stalling(request) : 'Done.');
  const { id: trialId } = await trials.start();
  const request = await until(() => box.model.requests.find(({ prompt }) => prompt === DRAFT));

  expect((await agent.tick()).outcome).toBe('idle');
  expect((await app.session.call('trials.start', { agentId: agent.id, prompt: DRAFT })).problem.code).toBe(
    'trial-running',
  );
  expect(existsSync(workingFolderOf(request))).toBe(true);
  const stopped = await app.call('trials.stop', { agentId: agent.id, trialId });

  expect(stopped).toMatchObject({ stopReason: 'Stopped by you', rows: [{ cells: [{}, { outcome: 'interrupted' }] }] });
  expect(request.signal.aborted).toBe(true);
  expect(existsSync(workingFolderOf(request))).toBe(false);
  expect((await agent.tick()).outcome).toBe('idle');
});
