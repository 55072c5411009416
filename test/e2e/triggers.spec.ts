import { expect } from '@playwright/test';
import { calling, stalling } from '../support/scripts.ts';
import { test } from './window.ts';

test('a person sets up triggers, takes the suggested gate and retries an undelivered event', async ({ box, open }) => {
  const inbox = box.addInbox();
  box.model.script = calling([{ name: 'mcp__inbox__list_dms', input: {} }], 'Nothing new.');
  const { page, button, tab, act, call, addAgent } = await open();
  const agentId = await addAgent({ name: 'support', tools: { allow: ['mcp__inbox__*'] } });
  const definition = async () => (await call('agents.get', { agentId })).definition;
  const dialog = page.getByRole('dialog');
  const [triggers, gate, queue] = ['Triggers', 'Gate', 'Queue'].map((name) => page.getByRole('region', { name }));
  const add = async (kind) => {
    await button('Add trigger').click();
    await page.getByRole('menuitem', { name: kind }).click();
  };
  const save = async () => {
    await button('Save').click();
    await expect(dialog).toBeHidden();
  };
  await tab('Triggers');

  await test.step('a wrong interval is refused, and idle ticks lead to the offer of a gate', async () => {
    await add('Interval');
    await dialog.getByLabel('Every').fill('soon');
    await page.keyboard.press('Enter');
    await expect(dialog.getByRole('alert')).toContainText('"soon" is not a duration');
    await dialog.getByLabel('Every').fill('200ms');
    await dialog.getByLabel('Slow down to').fill('1s');
    await save();
    await expect(triggers).toContainText('Every 200 msSlows to 1 s');
    await expect(page.getByText(/A gate would have saved \$/)).toBeVisible();
    await button('Use as gate').click();
    await expect(gate).toContainText(/Call list_dms.*Model calls avoided today[1-9]/);
    await button('Remove the interval').click();
    await expect(triggers).toContainText('Only when you wake it');
  });

  await test.step('Test shows what a gate returns and what would follow, saved or not', async () => {
    await gate.getByRole('button', { name: 'Test' }).click();
    await expect(gate).toContainText('A tick would be skipped');
    inbox.receive('ana', 'Hello?');
    await gate.getByRole('button', { name: 'Test' }).click();
    await expect(gate).toContainText(/A tick would reach the model.*ana/s);
    await button('Edit the gate').click();
    await dialog.getByLabel('Arguments').fill('{oops');
    await dialog.getByRole('button', { name: 'Test' }).click();
    await expect(dialog).toContainText('Write a JSON object');
    await dialog.getByRole('radio', { name: 'A shell command' }).click();
    await dialog.getByRole('textbox', { name: 'Command' }).fill('echo looked; exit 7');
    await dialog.getByRole('button', { name: 'Test' }).click();
    await expect(dialog.getByRole('status')).toContainText(/A tick would fail.*looked/s);
    await dialog.getByRole('textbox', { name: 'Command' }).fill('true');
    await save();
    await expect(gate).toContainText('Run trueThere is work when it exits with 0.');
  });

  await test.step('the webhook takes only the token on show, and an event that keeps failing can be retried', async () => {
    await add('Webhook');
    const shown = (index) => triggers.getByRole('definition').nth(index).innerText();
    await expect(triggers).toContainText('Bearer ••••••••');
    await button('Show token').click();
    const [url, oldToken] = [await shown(0), await shown(1)];
    await button('Rotate token…').click();
    await button('Rotate').click();
    await expect(triggers).not.toContainText(oldToken);
    const post = async (token) =>
      (await fetch(url, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: 'order 4711' })).status;

    box.model.script = stalling;
    const offers = () => box.model.requests.filter(({ text }) => text.includes('order 4711')).length;
    expect([await post(oldToken), await post(await shown(1))]).toEqual([401, 202]);
    await button('Hide token').click();
    for (const offer of [1, 2, 3, 4]) {
      await expect.poll(offers).toBe(offer);
      await call('agents.act', { agentId, action: 'interrupt' });
    }
    await expect(queue).toContainText(/Undelivered.*order 4711/);
    box.model.script = () => 'Shipped.';
    await queue.getByRole('button', { name: 'Retry' }).click();
    await expect(queue).toContainText('No event is waiting');
    expect(offers()).toBe(5);

    await call('agents.update', { agentId, changes: { gate: { command: 'exit 1' } } });
    await button('Show token').click();
    await post(await shown(1));
    await expect(queue).toContainText('Wake delivers them now');
    await expect
      .poll(async () => (await call('ticks.list', { agentId })).map(({ outcome }) => outcome))
      .toContain('skipped');
    await act('Wake');
    await expect(queue).toContainText('No event is waiting');
  });

  await test.step('notes and the opening prompt open the next conversation', async () => {
    await tab('Conversations');
    await page.getByLabel('Notes', { exact: true }).fill('Ana prefers short answers.');
    await button('Save notes').click();
    await page.getByLabel('Opening prompt').fill('Read the FAQ first.');
    await button('Save opening prompt').click();
    await expect(page.getByRole('button', { name: /^Save/ })).toHaveCount(0);
    await act('Clear');
    await act('Wake');
    await expect.poll(() => box.model.requests.at(-1).text).toContain('Ana prefers short answers.');
    expect(box.model.requests.at(-1).text).toContain('Read the FAQ first.');
    await act('Pause');
    await tab('Triggers');
  });

  await test.step('a schedule is told in words, and files, hours and parking are saved', async () => {
    await add('Schedule');
    await dialog.getByLabel('Cron').fill('30 7 * * 1');
    await dialog.getByLabel('Time zone').selectOption('Europe/Lisbon');
    await expect(dialog.getByRole('status')).toContainText(/At 07:30, only on Monday \(Europe\/Lisbon\)Next/);
    await save();
    await add('File changes');
    await dialog.getByLabel('Patterns').fill('queue/**\n\n inbox/*.eml ');
    await save();
    await button('Set the active hours').click();
    await dialog.getByLabel('Sat').check();
    await save();
    await expect(page.getByText('events wait, and only Wake runs a tick')).toBeVisible();
    await tab('Settings');
    await page.getByLabel('Park after').fill('1h');
    await page.keyboard.press('Enter');
    await expect(button('Save changes')).toBeHidden();
    await tab('Triggers');
    expect(await definition()).toMatchObject({
      triggers: [
        { webhook: true },
        { cron: '30 7 * * 1', timezone: 'Europe/Lisbon' },
        { watch: ['queue/**', 'inbox/*.eml'] },
      ],
      activeHours: { from: '08:00', to: '20:00', days: ['mon', 'tue', 'wed', 'thu', 'fri', 'sat'] },
      keepWarm: '1h',
    });
  });

  await test.step('a cycle is refused, and a shared folder is warned of until the agent has a worktree', async () => {
    const digest = await call('agents.create', {
      name: 'digest',
      folder: box.folder,
      prompt: 'Sum up.',
      triggers: [{ after: 'support' }],
    });
    await add('After another agent');
    await dialog.getByLabel('Agent', { exact: true }).selectOption('digest');
    await button('Save').click();
    await expect(dialog).toContainText('form a cycle');
    await button('Cancel').click();
    const warning = page.getByRole('alert').filter({ hasText: 'digest' });
    await expect(warning).toBeHidden();
    await call('agents.act', { agentId: digest.id, action: 'resume' });
    await expect(warning).toContainText('worktree');
    await call('agents.act', { agentId, action: 'stop' });
    await tab('Settings');
    await button('Edit where it works').click();
    await dialog.getByLabel('Work in a git worktree').check();
    await dialog.getByLabel('Set-up command').fill('npm ci');
    await save();
    expect((await definition()).worktree).toEqual({ setup: 'npm ci' });
    await tab('Triggers');
    await expect(page.getByRole('region', { name: 'Triggers' })).toBeVisible();
    await expect(warning).toBeHidden();
  });
});
