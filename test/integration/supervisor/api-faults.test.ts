import { expect, test } from 'vitest';
import { usageWindowHeaders } from '../../../electron/demo/model-reply.ts';
import { startScriptedModel } from '../../../electron/demo/scripted-model.ts';
import { HOUR_MS } from '../../../shared/duration.ts';
import { movableClock } from '../../support/clock.ts';
import { sandbox } from '../../support/sandbox.ts';
import { apiError, bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

const OFTEN = [{ every: '100ms' }];
const NO_RETRIES = { CLAUDE_CODE_MAX_RETRIES: '0' };

test('server errors fail ticks that back off, hold the agent at the third, and it recovers unaided', async () => {
  const clock = movableClock();
  const box = await sandbox(() => apiError(500, 'api_error', 'Internal server error'));
  const agent = await (await supervisor(box)).start({ triggers: OFTEN, env: NO_RETRIES });
  const hold = await agent.hold('keeps-failing');

  const [first, second] = await agent.ticks();
  expect((await agent.ticks()).map(({ reasonCode }) => reasonCode)).toEqual([
    ...Array(3).fill('api-unavailable'),
    'held',
  ]);
  expect(second.startedAt - first.endedAt).toBeGreaterThan(1000);

  const firstWaitMs = hold.until - Date.now();
  clock.moveTo(hold.until);
  const longer = await until(async () => (await agent.status()).holds.find((next) => next.until > hold.until));
  expect(longer.cause).toMatch(/^4 ticks in a row failed/);
  expect(longer.until - Date.now()).toBeGreaterThan(firstWaitMs);

  box.model.script = () => 'Back.';
  clock.moveTo(longer.until);
  await until(async () => (await agent.ticks()).filter(({ outcome }) => outcome === 'idle').length >= 2);
});

test('overload and a lost network fail the tick, and an announced retry is not silence', async () => {
  const box = await sandbox(() => apiError(529, 'overloaded_error', 'Overloaded'));
  const agent = await (await supervisor(box)).start({ env: { CLAUDE_CODE_MAX_RETRIES: '1' } });
  expect(await agent.tick()).toMatchObject({ outcome: 'failed', reasonCode: 'api-unavailable' });

  await box.model.close();
  expect(await agent.tick()).toMatchObject({ outcome: 'failed', reasonCode: 'api-unavailable' });

  const limited = apiError(429, 'rate_limit_error', 'Slow down', { 'retry-after': '6' });
  const model = await startScriptedModel(() => (model.requests.length === 1 ? limited : 'Done.'), {
    port: Number(new URL(box.model.url).port),
  });
  await agent.update({ limits: { silence: '4s' } });
  const tick = await agent.tick();
  await model.close();
  expect(tick.outcome).toBe('idle');
  expect(await agent.events(tick.id)).toContainEqual(expect.objectContaining({ type: 'retry', httpStatus: 429 }));
});

test.each([
  ['a bad key', apiError(401, 'authentication_error', 'invalid x-api-key'), 'signed-out'],
  [
    'no credit',
    apiError(400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.'),
    'no-credit',
  ],
])('%s holds the agent at once, with one notice and a remedy', async (_fault, reply, code) => {
  const box = await sandbox(() => reply);
  const agent = await (await supervisor(box)).start({ triggers: OFTEN });

  expect((await agent.hold(code)).remedy).toContain('Resume');
  await agent.tickNumber(2);
  expect(await agent.ticks()).toMatchObject([{ outcome: 'failed', reasonCode: code }, { outcome: 'skipped' }]);
  expect(box.model.requests.length).toBeLessThanOrEqual(4);
  expect((await agent.notes()).filter((note) => note.startsWith('Held'))).toHaveLength(1);

  box.model.script = () => 'Done.';
  await agent.act('resume');
  expect(await agent.tickNumber(3)).toMatchObject({ outcome: 'idle' });
});

test('with no login at all, the first tick holds the agent and the doctor says why', async () => {
  const box = await sandbox();
  delete box.env.ANTHROPIC_API_KEY;
  const app = await supervisor(box);
  const agent = await app.start({ triggers: OFTEN });
  expect((await agent.hold('signed-out')).remedy).toContain('/login');
  expect(await app.call('app.doctor', {})).toMatchObject({
    payer: { kind: 'nobody' },
    problems: [{ code: 'signed-out' }],
  });
});

test('a usage limit holds every agent of the account, across a relaunch, and releases them staggered', async () => {
  const clock = movableClock();
  const resetsAt = Date.now() + HOUR_MS;
  const wording = bash(`echo "You've hit your limit · resets 5:21pm (UTC) usage_limit_reached"`);
  const box = await sandbox(calling([wording]), { payer: 'subscription' });
  const first = await supervisor(box);
  const ids = [(await first.start({ name: 'a' })).id, (await first.start({ name: 'b' })).id];
  const otherAccount = await first.start({ name: 'c', env: { CLAUDE_CODE_OAUTH_TOKEN: 'another-account' } });
  expect(await first.agent(ids[0]).tick()).toMatchObject({ outcome: 'worked' });
  expect((await first.agent(ids[0]).status()).holds).toEqual([]);

  box.model.script = () => apiError(429, 'rate_limit_error', 'Limit', usageWindowHeaders(1, resetsAt));
  expect(await first.agent(ids[0]).tick()).toMatchObject({ outcome: 'failed', reasonCode: 'usage-limit' });
  await first.agent(ids[1]).hold('usage-limit');
  await otherAccount.reaches('waiting');
  for (const id of ids) await first.agent(id).update({ triggers: [{ every: '5h' }] });
  await first.core.close();

  const asked = box.model.requests.length;
  box.model.script = () => 'Done.';
  const second = await supervisor(box);
  second.core.continueAsLeft();
  const [a, b] = await Promise.all(ids.map((id) => second.agent(id).hold('usage-limit')));
  expect(a.until).toBeGreaterThanOrEqual(resetsAt);
  expect(b.until).toBeGreaterThan(a.until);
  expect(box.model.requests).toHaveLength(asked);
  clock.moveTo(b.until);
  for (const id of ids) await until(async () => (await second.agent(id).ticks()).at(-1).outcome === 'idle');
});

test.each([
  [
    'too long',
    apiError(400, 'invalid_request_error', 'prompt is too long: 1200000 tokens > 1000000 maximum'),
    'prompt-too-long',
  ],
  ['rejected', apiError(400, 'invalid_request_error', 'messages.1: something is malformed'), 'request-rejected'],
])(
  'a history that is %s is retired once, and the agent is held if a fresh one fails too',
  async (_fault, error, code) => {
    const box = await sandbox();
    const agent = await (await supervisor(box)).start({ prompt: 'Poison.' });
    const poisoned = await agent.tick();
    box.model.script = ({ sessionId }) => (sessionId === poisoned.sessionId ? error : 'Done.');
    await agent.update({ prompt: 'Clean.', triggers: OFTEN });

    const fresh = await until(async () => (await agent.ticks()).slice(1).find(({ outcome }) => outcome === 'idle'));
    expect((await agent.ticks())[1]).toMatchObject({ outcome: 'failed', reasonCode: code });
    expect(fresh.sessionId).not.toBe(poisoned.sessionId);

    box.model.script = () => error;
    await agent.hold('conversation-broken');
    expect((await agent.notes()).filter((note) => note.includes('kept rejecting'))).toHaveLength(2);
  },
);

test("three ticks blocked on one tool hold the agent, and a person's Deny does not count", async () => {
  const box = await sandbox(calling([bash('touch made')]));
  const app = await supervisor(box);
  const agent = await app.start({ tools: { default: 'ask' }, clear: 'every-tick' });
  for (const number of [1, 2, 3]) {
    await agent.act('wake');
    const { id } = await until(async () => (await app.call('approvals.list', {}))[0]);
    await app.call('approvals.answer', { id, allow: false });
    expect(await agent.tickNumber(number)).toMatchObject({ outcome: 'blocked', reasonCode: 'denied' });
  }
  await agent.reaches('waiting');

  await agent.update({ tools: { default: 'ask', off: ['Bash'] }, triggers: OFTEN });
  expect(await agent.hold('keeps-blocked')).toMatchObject({
    offer: 'open-tools',
    cause: expect.stringContaining('Bash'),
  });
  await agent.tickNumber(7);
  expect((await agent.ticks()).slice(3).map(({ reasonCode }) => reasonCode)).toEqual([
    ...Array(3).fill('not-allowed'),
    'held',
  ]);
});

test('a 403 and a prompt that never reaches the model are failed ticks, which a later tick can recover from', async () => {
  const box = await sandbox(() => apiError(403, 'permission_error', 'Request not allowed'));
  const agent = await (await supervisor(box)).start();
  expect(await agent.tick()).toMatchObject({ outcome: 'failed', reasonCode: 'forbidden' });

  box.model.script = () => 'Done.';
  await agent.update({ prompt: '/login' });
  expect(await agent.tick()).toMatchObject({ outcome: 'failed', reasonCode: 'no-model-call' });
  await agent.update({ prompt: 'Tick.' });
  expect(await agent.tick()).toMatchObject({ outcome: 'idle' });
});

test('once its event is undelivered, an agent that keeps failing pays for no trial tick', async () => {
  const clock = movableClock();
  const box = await sandbox(calling([bash('touch made')]));
  const app = await supervisor(box);
  const agent = await app.start({ triggers: [{ webhook: true }], tools: { default: 'off' }, clear: 'every-tick' });
  const { url, token } = await app.call('webhook.get', { agentId: agent.id });
  await fetch(url, { method: 'POST', body: 'Hello', headers: { authorization: `Bearer ${token}` } });

  const first = await agent.hold('keeps-blocked');
  clock.moveTo(first.until);
  clock.moveTo((await until(async () => (await agent.status()).holds.find((hold) => hold.until > first.until))).until);
  await agent.reaches('waiting');
  expect((await agent.ticks()).filter(({ outcome }) => outcome === 'blocked')).toHaveLength(4);
  expect(await agent.status()).toMatchObject({ state: 'waiting', nextTickAt: null });
});
