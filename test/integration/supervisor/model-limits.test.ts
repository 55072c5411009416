import { expect, test } from 'vitest';
import { usageWindowHeaders } from '../../../electron/demo/model-reply.ts';
import { HOUR_MS } from '../../../shared/duration.ts';
import { sandbox } from '../../support/sandbox.ts';
import { apiError } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';

const resetsAt = Date.now() + HOUR_MS;

function headers(more = {}) {
  const named = Object.entries(more).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]);
  return { ...usageWindowHeaders(0.2, resetsAt), ...Object.fromEntries(named) };
}

async function twoAgents(model) {
  const box = await sandbox(undefined, { payer: 'subscription' });
  const app = await supervisor(box);
  const limited = await app.start({ name: 'limited', model });
  const other = await app.start({ name: 'other', model: 'opus' });
  await other.child();
  return { box, app, limited, other };
}

test('a refusal of one model holds only its agents, also where it is the default, until Resume tries again', async () => {
  const { box, limited, other } = await twoAgents(null);
  const refusal = headers({ status: 'rejected', 'representative-claim': 'seven_day_sonnet' });
  box.model.script = ({ model }) =>
    model.includes('sonnet') ? apiError(429, 'rate_limit_error', 'No', refusal) : { text: 'Done.', headers: headers() };

  await limited.tick();
  expect((await other.status()).holds).toEqual([]);
  expect(await other.tick()).toMatchObject({ outcome: 'idle' });
  expect((await limited.hold('usage-limit')).cause).toBe('The account has reached its weekly Sonnet limit.');

  box.model.script = () => 'Done.';
  expect((await limited.act('resume')).holds).toEqual([]);
});

test('a full window and paid extra usage of one model concern only its agents', async () => {
  const { box, app, limited, other } = await twoAgents('fable');
  const fableUses = (used, more = {}) => {
    const window = { '7d_oi-utilization': used, '7d_oi-reset': String(Math.ceil(resetsAt / 1000)) };
    box.model.script = ({ model }) => ({
      text: 'Done.',
      headers: headers({ ...window, ...(model.includes('fable') && more) }),
    });
  };
  const ignore = () => app.call('holds.answer', { agentId: limited.id, answer: 'ignore-until-reset' });

  fableUses('0.9');
  await limited.tick();
  expect((await other.status()).holds).toEqual([]);
  expect((await limited.hold('usage-share')).cause).toContain('90% of the weekly Fable usage');
  await ignore();

  fableUses('1', { 'overage-status': 'allowed', 'overage-in-use': 'true' });
  await limited.tick();
  await other.tick();
  expect((await limited.hold('usage-share')).cause).toContain('billed as extra usage');
  expect(await ignore()).toMatchObject({ holds: [], payer: { label: 'subscription, extra usage' } });
  expect(await other.status()).toMatchObject({ holds: [], payer: { label: 'subscription' } });
});

test('extra usage shows as the payer while it is in use, though no window is full', async () => {
  const box = await sandbox(undefined, { payer: 'subscription' });
  const agent = await (await supervisor(box)).start();
  const payerAfterTick = async (more) => {
    box.model.script = () => ({ text: 'Done.', headers: headers(more) });
    await agent.tick();
    return (await agent.status()).payer.label;
  };
  expect(await payerAfterTick({ 'overage-in-use': 'true' })).toBe('subscription, extra usage');
  expect(await payerAfterTick({})).toBe('subscription');
});
