import { expect, test } from 'vitest';
import { movableClock } from '../../support/clock.ts';
import { sandbox } from '../../support/sandbox.ts';
import { apiError } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

const NO_RETRIES = { CLAUDE_CODE_MAX_RETRIES: '0' };

test('a 400 that is no fault of the history holds the agent, ever longer, and costs neither conversation nor event', async () => {
  const clock = movableClock();
  const box = await sandbox();
  const app = await supervisor(box);
  const agent = await app.start({ triggers: [{ webhook: true }], clear: 'never' });
  const { sessionId } = await agent.tick();
  const { url, token } = await app.call('webhook.get', { agentId: agent.id });
  box.model.script = () =>
    apiError(400, 'invalid_request_error', 'You have reached your specified workspace API usage limits.');

  await fetch(url, { method: 'POST', body: 'Ping', headers: { authorization: `Bearer ${token}` } });
  let hold = await agent.hold('request-refused');
  expect(hold.cause).toContain('workspace API usage limits');
  const firstWaitMs = hold.retryAt - Date.now();
  // One more failure than an event has retries.
  for (let trial = 0; trial < 3; trial++) {
    const { retryAt } = hold;
    clock.moveTo(retryAt);
    hold = await until(async () => (await agent.status()).holds.find((next) => next.retryAt > retryAt));
  }
  expect(hold.retryAt - Date.now()).toBeGreaterThan(4 * firstWaitMs);

  box.model.script = () => 'Done.';
  clock.moveTo(hold.retryAt);
  const tick = await until(async () => (await agent.ticks()).slice(1).find(({ outcome }) => outcome === 'idle'));
  expect(tick).toMatchObject({ trigger: 'webhook', sessionId });
});

test('a passing sign-in failure ends by itself, and the tick that it cost is made up', async () => {
  const clock = movableClock();
  const box = await sandbox(() => apiError(401, 'authentication_error', 'invalid x-api-key'));
  const agent = await (await supervisor(box)).start({ triggers: [{ every: '24h' }], env: NO_RETRIES });
  const { retryAt } = await agent.hold('signed-out');

  box.model.script = () => 'Done.';
  clock.moveTo(retryAt);

  expect(await agent.tickNumber(3)).toMatchObject({ outcome: 'idle', trigger: 'every' });
});

test('each fault of an account has its own cause and remedy', async () => {
  const box = await sandbox(undefined, { payer: 'subscription' });
  const agent = await (await supervisor(box)).start({ env: NO_RETRIES });
  async function holdAfter(code, error) {
    box.model.script = () => ({ status: 403, error: { type: 'permission_error', message: 'No.', ...error } });
    await agent.act('resume');
    expect(await agent.tick()).toMatchObject({ outcome: 'failed', reasonCode: code });
    return (await agent.hold(code)).remedy;
  }

  const message = 'OAuth authentication is currently not allowed for this organization.';
  expect(await holdAfter('login-not-allowed', { message })).toContain('Renew the plan');
  expect(await holdAfter('account-on-hold', { details: { error_code: 'account_on_hold' } })).toContain('on hold');
  expect(await holdAfter('verification-required', { details: { error_code: 'verification_required' } })).toContain(
    'verification',
  );
  const bedrock = { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'us-east-1', AWS_EC2_METADATA_DISABLED: 'true' };
  const loopback = { ANTHROPIC_BEDROCK_BASE_URL: box.model.url, AWS_ENDPOINT_URL: box.model.url };
  await agent.update({ env: { ...NO_RETRIES, ...bedrock, ...loopback } });
  expect(await holdAfter('cloud-credentials', {})).toContain('aws sso login');
});
