import { expect } from '@playwright/test';
import { readProcessTable } from '../../electron/core/process/process-table.ts';
import { test } from './window.ts';

test('an agent is created, watched, edited, cleared, restarted and resumed, and carries on after a relaunch', async ({
  box,
  open,
}) => {
  const inbox = box.addInbox();
  let finishReply;
  let stall = new Promise((resolve) => (finishReply = resolve));
  box.model.script = ({ prompt, toolResults }) => {
    if (toolResults.length === 0) return { toolCalls: [{ name: 'mcp__inbox__list_dms', input: {} }] };
    return { text: `Streaming **reply** to ${prompt}`, stall };
  };
  const lastRequest = () => box.model.requests.at(-1);
  const first = await open();
  const { app, page, button, timeline, state, prompt, act, sidebar } = first;
  const status = () => first.status('support');
  const endedTicks = async () => (await first.call('ticks.list', { agentId: (await status()).id })).length;
  async function runTick() {
    const before = await endedTicks();
    await act('Wake');
    await expect.poll(endedTicks).toBe(before + 1);
  }

  await test.step('the form names each mistake, then creates and starts the agent', async () => {
    await app.evaluate(({ dialog }, folder) => {
      dialog.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths: [folder] });
    }, box.folder);
    await button('Create your first agent').click();
    await page.getByLabel('Interval').fill('soon');
    await button('Create and start').click();
    await expect(page.getByText('"soon" is not a duration')).toBeVisible();
    await expect(page.getByText('Empty; say what the agent should do.')).toBeVisible();

    await expect(page.getByText('Choose the folder that the agent works in.')).toBeVisible();
    await button('Start over').click();
    await expect(page.getByLabel('Interval')).toHaveValue('60s');

    await page.getByLabel('Interval').fill('30m');
    await prompt.fill('first-prompt');
    await page.keyboard.press('Escape');
    await button('New agent').click();
    await expect(prompt).toHaveValue('first-prompt');
    await page.getByLabel('Folder', { exact: true }).fill(`${box.folder}-missing`);
    await button('Create and start').click();
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText(`${box.folder}-missing`);

    await button('Choose…').click();
    await expect(page.getByLabel('Name')).toHaveValue('agent');
    await page.getByLabel('Name').fill('support');
    await page.getByLabel('What it may do').selectOption('Allow everything');
    await button('Create and start').click();
    await button('Trust and start').click();
  });

  await test.step('a tick streams in, and keeps its own prompt while a new one is saved', async () => {
    await expect(timeline.locator('[data-row=live]')).toHaveText('Streaming');
    await expect(state).toHaveText('Working');
    await prompt.fill(' ');
    await expect(page.getByText('The prompt is empty.')).toBeVisible();
    await expect(button('Save')).toBeDisabled();
    await prompt.fill('second-prompt');
    await button('Save').click();
    await expect(button('v2 · in use')).toBeVisible();
    finishReply();
    await expect(timeline.getByText('Streaming reply to first-prompt').locator('strong')).toHaveText('reply');
    await expect(sidebar).toContainText(/Next tick in (30:0|29:)/);
    await timeline.getByRole('button', { name: 'list_dms' }).click();
    await expect(timeline.getByRole('definition')).toHaveText('[]');
  });

  const { pid, sessionId } = await status();
  await test.step('the next tick uses the new prompt in the same process and history', async () => {
    await runTick();
    expect(lastRequest().prompts).toEqual(['first-prompt', 'second-prompt']);
    await expect(timeline).toContainText('Tick 2 · woken · prompt v2');
    expect(await status()).toMatchObject({ pid, sessionId });
  });

  await test.step('a draft survives another agent and incoming events', async () => {
    await prompt.fill('unsaved-draft');
    await first.addAgent({ name: 'other', prompt: 'other-prompt' });
    await expect(prompt).toHaveText('other-prompt');
    await first.tab('Settings');
    await page.getByLabel('Name').fill('renamed');
    await button('Save changes').click();
    await expect(sidebar).toContainText('renamed');
    await button('Delete agent…').click();
    await button('Delete').click();
    await expect(sidebar).not.toContainText('renamed');
    await sidebar.getByRole('button', { name: 'support' }).click();
    await runTick();
    await expect(prompt).toHaveText('unsaved-draft');
    expect(lastRequest().prompt).toBe('second-prompt');
  });

  await test.step('Clear empties the history and keeps the process', async () => {
    await act('Clear');
    await expect(timeline).toContainText(/cleared/i);
    await runTick();
    expect(lastRequest().text).not.toContain('first-prompt');
    expect((await status()).pid).toBe(pid);
  });

  const cleared = (await status()).sessionId;
  await test.step('Restart keeps the conversation in a new process', async () => {
    await act('Restart');
    await expect.poll(async () => [pid, null].includes((await status()).pid)).toBe(false);
    await runTick();
    expect(lastRequest().sessionId).toBe(cleared);
    expect(lastRequest().text).toContain('reply** to second-prompt');
  });

  await test.step('Interrupt ends the tick, and the raw stream shows it', async () => {
    stall = true;
    await act('Wake');
    await expect(timeline.locator('[data-row=live]')).toHaveText('Streaming');
    await act('Interrupt');
    await expect(timeline.getByText('Interrupted', { exact: true })).toBeVisible();
    stall = undefined;
    await first.tab('Raw log');
    await expect(page.getByRole('region', { name: 'Raw log' })).toContainText('aborted_streaming');
    await first.tab('Timeline');
  });

  const agentProcesses = async (claudePid) =>
    (await readProcessTable()).filter((each) => [claudePid, ...inbox.serverPids()].includes(each.pid));
  await test.step('Pause keeps the process, Stop ends it, and Resume carries on', async () => {
    const running = (await status()).pid;
    await act('Pause');
    await expect(state).toHaveText('Paused');
    expect(await agentProcesses(running)).toHaveLength(2);
    await act('Stop');
    await expect(state).toHaveText('Stopped');
    await expect.poll(() => agentProcesses(running)).toEqual([]);
    await act('Resume');
    await expect(state).toHaveText('Waiting');
    await runTick();
    expect(lastRequest().sessionId).toBe(cleared);
  });

  const ticksBefore = await endedTicks();
  const lastPid = (await status()).pid;
  await app.close();
  expect(await agentProcesses(lastPid)).toEqual([]);

  await test.step('after a relaunch the timeline is whole, the draft is there and the agent runs', async () => {
    const second = await open();
    await expect(second.state).toHaveText('Waiting');
    await expect(second.prompt).toHaveText('unsaved-draft');
    await second.page.getByRole('radio', { name: 'Outcomes' }).click();
    for (let number = 1; number <= ticksBefore; number += 1)
      await expect(second.timeline).toContainText(`Tick ${number}`);

    await second.button(/^v1/).click();
    await expect(second.page.getByRole('dialog').locator('del, ins')).toHaveText(['first', 'second']);
    await second.button('Restore v1').click();
    await expect(second.button('v3 · in use')).toBeVisible();
    await second.button('Save and wake').click();
    await expect.poll(lastRequest).toMatchObject({ prompt: 'unsaved-draft', sessionId: cleared });
  });
});
