import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { supportAgent } from '../../electron/demo/demo-agents.ts';
import { receiveNextMessage } from '../../electron/demo/demo-arrivals.ts';
import { setDemoStage } from '../../electron/demo/demo-stage.ts';
import { inboxServerEntry } from '../../electron/demo/inbox.ts';
import { findRuntime } from '../../scripts/lib/runtime.js';
import { calling, stalling } from '../support/scripts.ts';
import { seriousFindings } from './axe.ts';
import { launchWindow, test } from './window.ts';

test('in the demo, a newcomer edits a prompt, tries it, sees the difference and makes it live', async () => {
  const { env, folders, close } = (await setDemoStage({})).value;
  const mcpServers = { inbox: inboxServerEntry(folders.inbox, findRuntime().executable) };
  writeFileSync(join(folders.support, '.mcp.json'), JSON.stringify({ mcpServers }));
  const { app, page, errors, button, prompt, sidebar, call } = await launchWindow({ env, folder: folders.support });
  try {
    const definition = supportAgent(folders, '500ms');
    const agentId = (await call('agents.put', definition)).agent.id;
    await sidebar.getByRole('button', { name: definition.name }).click();
    await button('Try…').click();
    await expect(page.getByText('No tick to try it on yet')).toBeVisible();
    receiveNextMessage(folders.inbox);
    await call('agents.act', { agentId, action: 'resume' });
    await expect(page.getByRole('status', { name: 'Estimate' })).toContainText(/1 run for ~\$.*Edit the prompt/);
    await expect(button('Try the draft')).toBeDisabled();

    await prompt.fill(`${definition.prompt}\n\nSign as The Help Desk.`);
    await page.getByLabel('Also run v1 afresh').check();
    await expect(page.getByRole('status', { name: 'Estimate' })).toContainText('2 runs');
    await button('Try the draft').click();
    await expect(button('Make this draft live')).toBeEnabled();
    const cells = page.getByRole('table', { name: 'Ticks by prompts' }).getByRole('cell');
    await expect(cells).toHaveText([
      /Sent send_dm .*one hour\.Replied/,
      /Would send send_dm .*one hour\.Replied/,
      /Would send send_dm .*The Help Desk.*1 call got a stand-in answer/,
    ]);
    await expect(cells.locator('ins')).toHaveText('– The Help Desk');
    expect(folders.inbox.sent()).toHaveLength(1);
    expect(await seriousFindings(page)).toEqual([]);

    await button('Open tick 1: Draft').click();
    const steps = page.getByRole('region', { name: 'Steps' });
    await expect(steps.getByRole('button', { name: /list_dms/ }).last()).toContainText('From the record');
    await steps.getByRole('button', { name: /send_dm.*Stand-in answer/ }).click();
    await expect(steps.getByRole('button', { expanded: true })).toContainText('send_dm');
    await page.keyboard.press('Escape');

    await button('Make this draft live').click();
    await expect(button('v2 · in use')).toBeVisible();
    await expect(page.getByText('This draft is live')).toBeVisible();
    receiveNextMessage(folders.inbox);
    await expect.poll(() => folders.inbox.sent().at(-1).text).toMatch(/The Help Desk$/);
    expect(errors).toEqual([]);
  } finally {
    await app.close();
    await close();
  }
});

test('a trial runs on chosen and pinned ticks with another model, shows its diff, and can be stopped', async ({
  box,
  open,
}) => {
  let written = 0;
  box.model.script = (request) => {
    const [file_path, content] = [join(box.folder, `${++written}.txt`), `${request.prompt}\n`];
    return calling([{ name: 'Write', input: { file_path, content } }])(request);
  };
  const { page, button, prompt, call, addAgent } = await open();
  const agentId = await addAgent({ name: 'writer', prompt: 'Write old.', tools: { default: 'allow' } });
  for (const count of [1, 2, 3, 4]) {
    await call('agents.act', { agentId, action: 'wake' });
    await expect.poll(() => call('ticks.list', { agentId })).toHaveLength(count);
  }
  const chooser = button(/^Try it on/);
  const trial = page.getByRole('region', { name: 'Trial', exact: true });
  const dialog = page.getByRole('dialog');

  await test.step('the last three are chosen, and a pinned one too', async () => {
    await button('Try…').click();
    await expect(chooser).toHaveText(/ticks 2, 3, 4$/);
    await chooser.click();
    await button('Pin tick 1').click();
    await expect(chooser).toHaveText(/ticks 1 \(pinned\), 2, 3, 4$/);
    await button('Unpin tick 1').click();
    await expect(chooser).toHaveText(/ticks 2, 3, 4$/);
    await button('Back to the timeline').click();
    await button('Copy or export tick 1').click();
    await page.getByRole('menuitem', { name: 'Pin as an example' }).click();
    await button('Try…').click();
    await expect(chooser).toHaveText(/ticks 1 \(pinned\), 2, 3, 4$/);
    await chooser.click();
    for (const number of [2, 3, 4]) await page.getByRole('checkbox', { name: `Tick ${number}` }).uncheck();
  });

  await test.step('a cell opens its diff, beside that of the real tick', async () => {
    await prompt.fill('Write new.');
    await page.getByRole('textbox', { name: 'Model' }).fill('haiku');
    await button('Try the draft').click();
    await expect(trial.getByRole('cell')).toHaveText([/Changed 1 file/, /Would change 1 file/]);
    expect(box.model.requests.at(-1).model).toMatch(/haiku/);
    await button('Open tick 1: Draft on haiku').click();
    await dialog.getByRole('radio', { name: 'Changes' }).click();
    await expect(dialog.getByRole('group', { name: 'Lines' })).toContainText('Write new.');
    await expect(dialog.getByRole('button', { name: /Undo|editor/ })).toHaveCount(0);
    await dialog.getByRole('radio', { name: 'What happened' }).click();
    await expect(dialog.getByRole('group', { name: 'Lines' })).toContainText('Write old.');
    await page.keyboard.press('Escape');
    expect(readFileSync(join(box.folder, '1.txt'), 'utf8')).toBe('Write old.\n');
  });

  await test.step('Stop ends the next one', async () => {
    box.model.script = stalling;
    const asked = box.model.requests.length;
    await prompt.fill('Stall.');
    await button('Try the draft').click();
    await expect.poll(() => box.model.requests.length).toBeGreaterThan(asked);
    await expect(button('Try the draft')).toBeDisabled();
    await button('Stop the trial').click();
    await expect(trial.getByRole('cell').last()).toContainText('Interrupted');
    await expect(button('Try the draft')).toBeEnabled();
  });

  await test.step('an earlier draft goes live with its model, and what was typed since stays', async () => {
    await trial.getByLabel('Trial to show').selectOption({ index: 1 });
    await expect(trial.locator('ins')).toHaveText('new');
    await button('Make this draft live').click();
    await expect(page.getByText('This draft is live')).toBeVisible();
    expect((await call('agents.get', { agentId })).definition).toMatchObject({ prompt: 'Write new.', model: 'haiku' });
    await expect(prompt).toHaveText('Stall.');
  });
});
