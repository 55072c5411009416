import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { createSandbox } from '../support/create-sandbox.ts';
import { BOT_TOKEN, telegramStandIn } from '../support/phone/telegram.ts';
import { webhookStandIn } from '../support/phone/webhooks.ts';
import { bash, calling } from '../support/scripts.ts';
import { giveSsh, startSshMachine } from '../support/ssh-machine.ts';
import { seriousFindings } from './axe.ts';
import { runTickwork } from './run-tickwork.ts';
import { test as base } from './window.ts';

const test = base.extend({
  bot: async ({ box: _box }, provide) => {
    const bot = await telegramStandIn();
    await provide(bot);
    await bot.close();
  },
  hook: async ({ box: _box }, provide) => {
    const hook = await webhookStandIn('slack');
    await provide(hook);
    await hook.close();
  },
  server: async ({ box }, provide) => {
    const server = await createSandbox(calling([bash('touch ran')]));
    const machine = await startSshMachine(server);
    giveSsh(box, machine.entry('server'));
    await provide(server);
    await machine.dispose();
    await server.dispose();
  },
});

test('a bot is added, paired and tested in the window, answers a request, and is removed', async ({
  box,
  bot,
  open,
}) => {
  box.model.script = calling([bash('touch ran')]);
  const { page, call, button, sidebar, act, addAgent } = await open();
  const row = page.getByRole('listitem', { name: 'telegram' });
  const dialog = page.getByRole('dialog');
  await sidebar.getByRole('button', { name: 'App settings' }).click();
  await button('Add a channel…').click();
  await page.getByLabel('Bot API server').fill(bot.url);
  await page.getByLabel('Bot token').fill('1:wrong');
  await button('Add').click();
  await expect(dialog).toContainText('401 Unauthorized');
  await page.getByLabel('Bot token').fill(BOT_TOKEN);
  await button('Add').click();
  bot.say(await dialog.locator('code').innerText());
  await expect(dialog).toContainText('Paired: @night_bot to @owner');
  await button('Done').click();

  await row.getByLabel('Send a morning report').check();
  await row.getByLabel('Time of the report').fill('06:45');
  await row.getByLabel('Quote commands').check();
  await expect.poll(() => call('alerts.list')).toMatchObject([{ report: '06:45', details: true }]);
  bot.faults.sendMessage.push({ status: 403, body: { ok: false, error_code: 403, description: 'Bot was blocked' } });
  await button('Test').click();
  await expect(row).toContainText(/Failing.*Bot was blocked/);
  expect(await seriousFindings(page, { within: '[aria-label="Your phone"]' })).toEqual([]);
  await button('Test').click();
  await bot.shows(/This is a test/);
  await expect(row).not.toContainText('Failing');

  await page.getByLabel('Away after (seconds)').fill('1');
  await button('Save changes').click();
  await addAgent({ name: 'night', tools: { ask: ['Bash'] } });
  await act('Wake');
  await bot.press(await bot.shows(/touch ran/), 'Allow once');
  await expect.poll(() => existsSync(path.join(box.folder, 'ran'))).toBe(true);

  await sidebar.getByRole('button', { name: 'App settings' }).click();
  await button('Remove…').click();
  await button('Remove').click();
  await expect(row).toBeHidden();
  expect(await call('alerts.list')).toEqual([]);
});

test('another machine holds its alerts while its guest is at the window', async ({ box, server, hook, open }) => {
  test.skip(process.platform === 'win32', 'There is no sshd to start.');
  test.slow();
  const AWAY_MS = 10_000;
  await runTickwork(box.env, 'machine', 'add', 'box', '--ssh', 'server');
  const { page, call, button, sidebar } = await open();
  await sidebar.getByRole('button', { name: 'App settings' }).click();
  await expect(page.getByRole('region', { name: 'Other machines' })).toContainText('boxConnected');
  await page.getByLabel('Alerts from').selectOption('box');
  await button('Add a channel…').click();
  await page.getByRole('radio', { name: 'Slack or Discord' }).click();
  await page.getByLabel('Address of the webhook').fill(hook.url);
  await button('Add').click();
  await expect(page.getByRole('listitem', { name: 'webhook' })).toBeVisible();
  expect(await call('alerts.list')).toEqual([]);

  const there = (method: string, params: object) => call(method, { ...params, machine: 1 });
  const asking = { name: 'night', folder: server.folder, prompt: 'Look.', triggers: [], tools: { ask: ['Bash'] } };
  const { id: agentId } = await there('agents.create', asking);
  for (const action of ['resume', 'wake']) await call('agents.act', { agentId, action });
  await expect.poll(() => call('approvals.list')).toHaveLength(1);
  // The window tells of a person at most every five seconds, so some of this moving is heard there.
  const movedAt = performance.now();
  while (performance.now() - movedAt < 6000) await page.mouse.move(400 + Math.round(performance.now() % 50), 300);
  await there('settings.set', { changes: { awayAfterSeconds: AWAY_MS / 1000 } });

  await expect.poll(() => hook.messages).toMatchObject([{ text: expect.stringContaining('night needs you') }]);
  expect(hook.attempts[0].at - movedAt).toBeGreaterThanOrEqual(AWAY_MS);
});
