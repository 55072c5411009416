import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatClock } from '../../../shared/format.ts';
import { ASKS, notify, webhook } from '../../support/phone/stand-ins.ts';
import { WEBHOOK_KEY } from '../../support/phone/webhooks.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { runningItsPrompt, tickWith } from '../../support/shell-agent.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

async function withWebhook(script?, service: 'slack' | 'discord' = 'slack', choices = {}) {
  const [box, hook] = await Promise.all([sandbox(script), webhook(service)]);
  const app = await supervisor(box);
  await app.call('alerts.add', { kind: 'webhook', url: hook.url, ...choices });
  const message = (index = 0) => until(() => hook.messages[index]);
  return { box, hook, app, message, file: join(box.dataFolder, 'alerts.json') };
}

test.each(['slack', 'discord'] as const)('%s takes a storm as one message, in which text stays text', async (name) => {
  const hostile = '<!channel> <@123> @everyone **bold** [bank](https://example.com) <https://example.com|bank> &lt;';
  const noise = Array.from({ length: 30 }, (_, index) => notify(`${index} ${'*'.repeat(300)}`));
  const script = ({ toolResults }) => (toolResults.length > 0 ? 'Done.' : { toolCalls: [...noise, notify(hostile)] });
  const { hook, app, message } = await withWebhook(script, name);
  await app.call('report.looked', {});
  await (await app.start()).tick();
  await app.call('settings.set', { changes: { awayAfterSeconds: 1 } });
  const { text, live } = await message();
  expect(text.split('\n').slice(0, 2)).toEqual(['agent', hostile]);
  expect(live).toEqual([]);
  await app.core.close();
  expect(hook.attempts).toHaveLength(1);
});

test('an alert names the agent and its need, and quotes the command only when asked to', async () => {
  const { app, message } = await withWebhook(calling([bash('cat payroll.csv | rev > out')]));
  const detailed = await webhook('discord');
  await app.call('alerts.add', { kind: 'webhook', url: detailed.url, details: true });
  await (await app.start({ ...ASKS, name: 'night' })).act('wake');
  expect((await message()).text).toMatch(/^night needs you\nAsks to run Bash\nDenied at [\w: +]+ unless you answer\.$/);
  expect((await until(() => detailed.messages[0])).text).toContain('cat payroll.csv | rev > out');
});

test('a hold is told by its code, and a muted agent is not told of', async () => {
  const { app, message } = await withWebhook();
  for (const name of ['muted', 'night'])
    await app.start({ name, notifications: name !== 'muted', limits: { usdPerDay: 0 } });
  expect((await message()).text).toMatch(/^night is held\nIs held \([a-z-]+\)$/);
});

test('a broken check is told without its command or its output', async () => {
  const { app, message } = await withWebhook(calling([bash('echo payroll > broken')]));
  await (await app.start({ check: { command: '! cat broken' } })).tick();
  expect((await message()).text).toBe('agent\nCheck broke');
});

test('nothing goes out while someone is at the window, and a request that they leave behind does', async () => {
  const { hook, app, message } = await withWebhook(calling([notify('Seen at the window'), bash('touch ran')]));
  await app.call('settings.set', { changes: { awayAfterSeconds: 3 } });
  const agent = await app.start(ASKS);
  await agent.act('wake');
  let lookedAt = 0;
  await until(async () => {
    lookedAt = performance.now();
    await app.call('report.looked', {});
    return (await agent.status()).state === 'needs-you';
  });
  expect((await message()).text).toMatch(/^agent needs you\nAsks to run Bash\nDenied at/);
  expect(hook.attempts[0].at - lookedAt).toBeGreaterThanOrEqual(3000);
});

test('a channel that hangs, fails and limits delays no tick, shows in doctor, and gets the alert in the end', async () => {
  const { hook, app, message } = await withWebhook(calling([notify('Disk full')]), 'discord');
  const hanging = Promise.withResolvers<{ status: number }>();
  const limiting = Promise.withResolvers<{ status: number }>();
  hook.faults.push(hanging.promise, limiting.promise);
  const agent = await app.start();
  await agent.tick();
  await until(() => hook.attempts[0]);
  await agent.tick();
  expect(hook.attempts).toMatchObject([{ status: 0 }]);

  hanging.resolve({ status: 502 });
  await until(async () => (await app.call('alerts.list', {}))[0].state === 'failing');
  expect((await app.call('app.doctor', {})).problems).toMatchObject([{ cause: expect.stringContaining('webhook') }]);
  limiting.resolve(hook.limited(2.5));
  const limitedAt = performance.now();
  expect((await message()).text).toBe('agent\nDisk full');
  expect(hook.attempts.map(({ status }) => status)).toEqual([502, 429, 200]);
  expect(hook.attempts[2].at - limitedAt).toBeGreaterThanOrEqual(2500);
  await until(async () => (await app.call('alerts.list', {}))[0].state === 'ready');
});

test('the key is in one private file, though a service echoes it and an unconfined agent reads it', async () => {
  const { box, hook, app, file } = await withWebhook(runningItsPrompt);
  hook.faults.push({ status: 404, body: `Cannot POST ${new URL(hook.url).pathname}` });
  const refused = await app.session.call('alerts.test', { name: 'webhook' });
  expect(refused).toMatchObject({ problem: { code: 'alerts-refused', cause: expect.stringContaining('404 Cannot') } });
  const agent = await app.start();
  const events = await agent.events((await tickWith(agent, `cat ${file}`)).id);
  expect(JSON.stringify(events)).toContain('reportedAt');
  const said = [refused, events, await app.call('alerts.list', {}), await app.call('app.doctor', {})];
  await app.core.close();

  expect(JSON.stringify(said)).not.toContain(WEBHOOK_KEY);
  const files = readdirSync(box.dataFolder, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  const holders = files.filter((one) => readFileSync(join(one.parentPath, one.name)).includes(WEBHOOK_KEY));
  expect(holders.map(({ name }) => name)).toEqual(['alerts.json']);
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
});

test.runIf(process.platform !== 'win32')('a confined agent cannot read the channels', async () => {
  const { app, file } = await withWebhook(runningItsPrompt);
  const agent = await app.start({ sandbox: true });
  const said = JSON.stringify(await agent.events((await tickWith(agent, `cat ${file}`)).id));
  expect(said).toMatch(/No such file|not permitted|denied/);
  expect(said).not.toContain('reportedAt');
});

test('a redirect is not followed', async () => {
  const { hook, app } = await withWebhook();
  const elsewhere = await webhook('slack');
  hook.faults.push({ status: 307, headers: { location: elsewhere.url } });
  expect(await app.session.call('alerts.test', { name: 'webhook' })).toMatchObject({ ok: false });
  expect(elsewhere.attempts).toEqual([]);
});

test('a morning report that fell due while Tickwork was closed goes out once', async () => {
  const { box, hook, app, message, file } = await withWebhook(calling([bash('touch ran')]), 'slack', {
    report: formatClock(Date.now() - 60_000),
  });
  await (await app.start({ name: 'night' })).tick();
  await app.core.close();
  expect(hook.attempts).toEqual([]);
  const stored = () => JSON.parse(readFileSync(file, 'utf8')).channels[0];
  writeFileSync(file, JSON.stringify({ channels: [{ ...stored(), reportedAt: Date.now() - 86_400_000 }] }));

  await supervisor(box);
  expect((await message()).text).toMatch(/^The last 24 hours: \$[\d.]+\nNothing needs you\.\nnight: 1 worked.* \$/);
  await until(() => stored().reportedAt > Date.now() - 60_000);
});

test('a damaged file stops no agent, is named by doctor, and is not overwritten', async () => {
  const { box, hook, app, file } = await withWebhook();
  await app.core.close();
  writeFileSync(file, '{"channels": [');
  const next = await supervisor(box);
  expect((await (await next.start()).tick()).outcome).toBe('idle');
  expect((await next.call('app.doctor', {})).problems).toMatchObject([{ code: 'alerts-damaged' }]);
  expect(await next.session.call('alerts.add', { kind: 'webhook', url: hook.url })).toMatchObject({ ok: false });
  expect(readFileSync(file, 'utf8')).toBe('{"channels": [');
});
