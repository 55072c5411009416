import { expect } from '@playwright/test';
import { demoReply } from '../../electron/demo/demo-script.ts';
import { failingTestsAgent } from '../../electron/demo/failing-tests.ts';
import { seriousFindings } from './axe.ts';
import { test } from './window.ts';

test('a check is offered and tested, and its results show until the agent is done', async ({ box, open }) => {
  test.skip(process.platform === 'win32', 'Its tests are written for sh.');
  box.model.script = demoReply;
  const { page, button, addAgent, timeline, state, tab, sidebar, call } = await open();

  await test.step("the demo's bad tick is undone, and its good one kept", async () => {
    const agent = await failingTestsAgent(box.env);
    await addAgent({ ...agent, triggers: [{ every: '100ms' }] });
    await expect(timeline.getByRole('log', { name: 'Output of the check' })).toContainText('ok');
    await expect(state).toHaveText('Done');
    await expect(timeline.getByTitle(/^The check:/)).toHaveText(['Check failed', 'Check passed']);
    await expect(timeline.getByText(/^Done in 2 ticks/)).toBeVisible();
    await expect(page.getByRole('button', { name: /^Tick 1: failed, check failed/ })).toBeVisible();
    await expect(page.getByRole('table', { name: 'Prompt versions' })).toContainText(/Per pass.*50%/);
    await timeline.getByRole('button', { name: /^Goal reached/ }).click();
    await expect(timeline.getByText('Why Not?').last()).toBeVisible();
    expect(await seriousFindings(page, { within: 'main' })).toEqual([]);
  });

  await test.step('a goal that cannot be tested needs the user', async () => {
    await tab('Settings');
    await page.getByLabel('Until', { exact: true }).fill('no-such-program');
    await button('Save changes').click();
    await button('Resume').click();
    await expect(page.getByRole('alert').filter({ hasText: 'no-such-program was not found' })).toBeVisible();
    await expect(sidebar).toContainText('Needs you');
    await button('Stop').click();
  });

  await test.step("a new agent is offered its folder's check", async () => {
    box.write('Makefile', 'test:\n');
    await sidebar.getByRole('button', { name: 'New agent' }).click();
    const dialog = page.getByRole('dialog');
    const check = dialog.getByLabel('Check', { exact: true });
    await dialog.getByLabel('Folder', { exact: true }).fill(box.folder);
    await dialog.getByLabel('Tick prompt').fill('Go.');
    await button('Use make test').click();
    await expect(check).toHaveValue('make test');
    await check.fill('cat Makefile');
    await dialog.getByRole('button', { name: 'Test', exact: true }).first().click();
    await expect(dialog.getByRole('status', { name: 'Test result' })).toContainText(/Passed.*test:/);
    await expect(dialog.getByRole('status', { name: 'Test result' })).toBeInViewport({ ratio: 0.9 });
    await button('Create').click();
    await expect(dialog).toBeHidden();
    const { definition } = await call('agents.get', { agentId: (await call('agents.find', { name: 'agent' })).id });
    expect(definition.check).toEqual({ command: 'cat Makefile', timeout: '10m' });
  });
});
