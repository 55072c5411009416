import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { skipOnboarding } from '../../electron/core/drivers/claude/isolated-environment.ts';
import { readProcessTable } from '../../electron/core/process/process-table.ts';
import { startOAuthServer } from '../support/oauth-server.ts';
import { alive } from '../support/processes.ts';
import { test } from './window.ts';

test('a person takes a conversation over, hands it back, and moves between conversations', async ({ box, open }) => {
  skipOnboarding(box.home, [box.folder]);
  box.addInbox();
  box.model.script = ({ prompt }) => (prompt.includes('plum') ? 'Noted: **plum**.' : 'Nothing new.');
  const { app, page, call, button, act, tab, state, timeline, status, sidebar } = await open();
  const { agent } = await call('agents.put', { name: 'scout', folder: box.folder, prompt: 'Look.', triggers: [] });
  await sidebar.getByRole('button', { name: 'scout' }).click();
  const terminal = page.getByRole('region', { name: 'Claude Code terminal' });
  const rows = page.getByRole('table', { name: 'Conversations' }).locator('tbody tr');
  const lastHistory = () => box.model.requests.at(-1).text;

  async function send(text: string) {
    await page.keyboard.type(text);
    await expect(terminal).toContainText(`❯ ${text}`);
    await page.keyboard.press('Enter');
  }

  async function tick() {
    const before = (await call('ticks.list', { agentId: agent.id })).length;
    await act('Wake');
    await expect.poll(() => call('ticks.list', { agentId: agent.id })).toHaveLength(before + 1);
  }

  await test.step('the meters show the processes of a running agent, and none before', async () => {
    await tab('Conversations');
    await expect(page.getByText('No conversation yet')).toBeVisible();
    await expect(page.getByText('No process')).toBeVisible();
    await act('Start');
    await tick();
    // Claude Code, the server, and the sandbox's bridge to its proxy.
    await expect(page.getByRole('complementary')).toContainText(/Memory, 3 processes[1-9]\d+ MB/);
    await sidebar.getByRole('button', { name: 'All agents' }).click();
    await expect(page.getByRole('main')).toContainText(/Memory[1-9]\d+ MB 1 running/);
    await sidebar.getByRole('button', { name: 'scout' }).click();
    await expect(page.getByRole('complementary')).toContainText('Memory, 3 processes');
  });

  await test.step('one click opens the conversation, and a reloaded window finds it again', async () => {
    await button('Take over').click();
    await expect(state).toHaveText('Taken over');
    await expect(button('Wake')).toBeDisabled();
    await expect(page.getByText('scope and limits do not apply here')).toBeVisible();
    await expect(terminal).toContainText('Nothing new.');
    await page.reload();
    await expect(terminal).toContainText('Nothing new.');
    await expect(terminal.getByRole('textbox')).toBeFocused();
    await expect(terminal).not.toContainText('for agents');
  });

  await test.step('what is said after a /clear is what the agent carries on with', async () => {
    await send('/clear');
    await expect(terminal).not.toContainText('Nothing new.');
    await send('The password is plum');
    await expect(terminal).toContainText('Noted: plum.');
    await page.keyboard.press('F6');
    await expect(page.getByRole('tab', { name: 'Terminal' })).toBeFocused();
    await button('Hand back').click();
    await expect(page.getByRole('region', { name: 'Raw log' })).toBeVisible();
    await tick();
    expect(lastHistory()).toContain('The password is plum');
    expect(lastHistory()).not.toContain('Nothing new.');
  });

  await test.step('an earlier conversation is resumed and compacted', async () => {
    await tab('Conversations');
    await expect(rows).toHaveText([/to now.*Current/, /^Nothing new\..*Cleared.*Resume/]);
    await rows.last().getByRole('button').click();
    await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([/Tick 1.*Nothing new\./]);
    await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click();
    await expect(rows).toHaveText([/Left for an earlier one/, /Current/]);
    await tick();
    expect(lastHistory()).toContain('Nothing new.');
    expect(lastHistory()).not.toContain('plum');
    await expect(rows.last().getByRole('cell').nth(1)).toHaveText('2');

    await button('Compact').click();
    await tab('Timeline');
    await expect(timeline).toContainText(/compacted/i);
  });

  await test.step('a server’s Sign in opens the same terminal, and a missing command is named as the cause', async () => {
    const { url } = await startOAuthServer((close) => app.once('close', close));
    const base = readFileSync(`${box.folder}/.mcp.json`, 'utf8');
    const text = JSON.stringify({ mcpServers: { guarded: { type: 'http', url }, lost: { command: 'nope' } } });
    await call('mcp.save', { agentId: agent.id, text, base });
    await tab('Tools');
    await expect(page.getByRole('region', { name: 'Server lost' })).toContainText('its command was not found');
    await button('Sign in').click();
    await expect(terminal).toContainText(/guarded.*needs sign-in/);
    await call('mcp.save', { agentId: agent.id, text: base, base: text });
    await button('Hand back').click();
    await expect(state).toHaveText('Waiting');
    await tab('Timeline');
  });

  await test.step('a running tick can be cut short for it, and a killed app leaves nothing of it', async (step) => {
    step.skip(process.platform === 'win32', 'Windows shows no environment, by which the processes are found here.');
    box.model.script = () => ({ text: 'Pondering on.', stall: true });
    await act('Wake');
    await expect(timeline).toContainText('Pondering');
    await button('Take over').click();
    await button('Interrupt and take over').click();
    await expect(terminal).toContainText('for shortcuts');
    expect((await status('scout')).pid).toBeNull();
    const marked = (await readProcessTable())
      .filter(({ environment }) => environment.some((entry) => entry.includes(`SESSION_LOG=${box.dataFolder}`)))
      .map(({ pid }) => pid);
    expect(marked).not.toEqual([]);
    app.process().kill('SIGKILL');
    await expect.poll(() => alive(marked)).toEqual([]);
  });
});
