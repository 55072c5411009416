import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './window.ts';

test('the prompt completes and checks tool names, follows a file, and gives way to a message', async ({
  box,
  open,
}) => {
  box.addInbox();
  box.model.script = ({ prompt }) => (prompt === 'Stall.' ? { text: 'Working on it', stall: true } : `Got ${prompt}`);
  const { page, button, prompt, timeline, act, addAgent } = await open();
  await addAgent({ name: 'support', prompt: 'Follow CLAUDE.md.', tools: { off: ['mcp__inbox__send_dm'] } });
  const advice = page.getByRole('status', { name: 'Advice on the prompt' });

  await test.step('a vague prompt gets a hint, and a real name is completed', async () => {
    await expect(advice).toContainText(/names no action.*Call list_dms/);
    await prompt.fill('Call ');
    await prompt.pressSequentially('list_');
    await expect(page.getByRole('option')).toHaveText(['list_dmsinbox']);
    await page.keyboard.press('Tab');
    await expect(prompt).toHaveText('Call list_dms');
    await expect(advice).toBeHidden();
  });

  await test.step('a tool that is off or unknown is warned of', async () => {
    await prompt.fill('Call read_dms, and answer with send_dm.');
    await expect(advice).toContainText('no tool named read_dms. The nearest is read_dm.');
    await expect(advice).toContainText('send_dm is off');
    await button('Discard the draft').click();
  });

  await test.step('a file takes the prompt, and is picked up live', async () => {
    const onDisk = () => readFileSync(`${box.folder}/TICK.md`, 'utf8');
    await button('Keep the prompt in a file').click();
    await button('Use this file').click();
    await expect(page.getByText('Follows TICK.md. Saving')).toBeVisible();
    expect(onDisk()).toBe('Follow CLAUDE.md.\n');
    box.write('TICK.md', 'From an editor.\n');
    await expect(prompt).toHaveText('From an editor.');
    await expect(timeline).toContainText('Read prompt v2 from TICK.md');
    box.write('TICK.md', '');
    await expect(page.getByRole('alert')).toContainText(/is empty.*ticks use v2/);
    await prompt.fill('Stall.');
    await button('Save').click();
    await expect(page.getByText('Follows TICK.md. Saving')).toBeVisible();
    expect(onDisk()).toBe('Stall.\n');
  });

  await test.step('one message waits for the running tick, and another takes its place', async () => {
    await act('Wake');
    await expect(timeline.locator('[data-row=live]')).toHaveText('Working');
    await page.getByRole('textbox', { name: 'Message' }).fill('afterwards');
    await button('Send').click();
    await expect(page.getByText('Up next: message')).toBeVisible();
    await expect(timeline.locator('[data-row=live]')).toHaveText('Working');
    await page.getByRole('textbox', { name: 'Message' }).fill('instead');
    await button('Interrupt and send').click();
    await expect(timeline.locator('[data-row=head]')).toHaveText([/^Interrupted.*Tick 1/, /message/, /message/]);
    await expect(timeline).toContainText('Got instead');
    await expect(timeline).toContainText('Got afterwards');
  });
});

test('the preview follows the draft, a tick shows what it was sent, and any two versions compare', async ({
  box,
  open,
}) => {
  box.model.script = () => 'Done.';
  const { page, button, prompt, timeline, act, call, addAgent } = await open();
  const agentId = await addAgent({
    name: 'shop',
    prompt: 'Count the red apples.',
    openingPrompt: 'You keep the shop.',
  });
  const preview = page.getByRole('region', { name: 'Preview' });
  const dialog = page.getByRole('dialog');

  await button('Preview').click();
  await prompt.fill('Count the ripe green apples.');
  await call('notes.set', { agentId, text: 'Ticket <b>7</b> is open.' });
  const texts = ['You keep the shop.', /Ticket <b>7<\/b> is open/, 'Count the ripe green apples.'];
  await expect(preview.locator('pre')).toHaveText(texts);
  await expect(preview).toContainText(/With your draft.*about \d+ tokens/);
  expect(box.model.requests).toEqual([]);

  await button('Save').click();
  await expect(button('v2 · in use')).toBeVisible();
  await act('Wake');
  await expect(preview.locator('pre')).toHaveText(texts.slice(-1));
  await call('prompt.set', { agentId, prompt: 'Weigh the ripe green apples.' });
  await button('Back to the timeline').click();
  await timeline.getByRole('button', { name: 'Copy or export tick 1' }).click();
  await page.getByRole('menuitem', { name: 'Show what it was sent' }).click();
  await expect(dialog.locator('pre')).toHaveText(texts);
  await page.keyboard.press('Escape');

  await button(/^v1/).click();
  await expect(dialog.locator('del, ins')).toHaveText(['Count', 'Weigh', 'red', 'ripe green']);
  await dialog.getByLabel('Compare with').selectOption('2');
  await expect(dialog).toContainText('What changed from v1 to v2.');
  await expect(dialog.locator('del, ins')).toHaveText(['red', 'ripe green']);
});
