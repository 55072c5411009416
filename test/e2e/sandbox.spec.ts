import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { PACKAGE_HOSTS } from '../../shared/sandbox/hosts.ts';
import { breakBubblewrap } from '../support/break-bubblewrap.ts';
import { bash, calling } from '../support/scripts.ts';
import { seriousFindings } from './axe.ts';
import { test } from './window.ts';

test.skip(process.platform !== 'linux', 'The sandbox’s messages and programs are those of Linux.');

test('a person allows a host, opens what the sandbox stopped, and edits its walls', async ({ box, open }) => {
  const server = createServer((_request, response) => response.end('served')).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const fetch = `curl -sS --noproxy '' http://127.0.0.1:${server.address().port}/`;
  const [shared, forGate] = ['shared', 'for-gate'].map((name) => join(box.root, name));
  for (const folder of [shared, forGate]) mkdirSync(folder);
  box.model.script = calling([bash(fetch), bash(`touch ${shared}/file`)]);
  const { page, button, timeline, act, tab, call, addAgent } = await open();
  await expect(page.getByRole('region', { name: 'This computer' })).toContainText('SandboxWorks');
  const agentId = await addAgent({ name: 'builder', tools: { default: 'allow' }, clear: 'every-tick' });
  const saved = async () => (await call('agents.get', { agentId })).definition.sandbox;
  const card = page.getByRole('region', { name: 'Sandbox' });

  await test.step('a host asks with its command, and a stopped write is allowed in one click', async () => {
    await act('Wake');
    const request = timeline.getByRole('group', { name: 'This command wants to reach 127.0.0.1.' });
    await expect(request).toContainText(fetch);
    await request.getByRole('button', { name: 'Always allow' }).click();
    await expect(timeline).toContainText(`The sandbox stopped a write to ${shared}/file.`);
    await timeline.getByRole('group', { name: shared }).getByRole('button').click();
    await expect(timeline.getByRole('group', { name: shared })).toContainText('Now allowed');
    await expect(timeline.getByText('Done.')).toBeVisible();
    await act('Wake');
    await expect.poll(() => existsSync(`${shared}/file`), { timeout: 60_000 }).toBe(true);
  });

  await test.step('a gate that was stopped offers its remedy too', async () => {
    const changes = { gate: { command: `touch ${forGate}/file` }, triggers: [{ every: '1s' }] };
    await call('agents.update', { agentId, changes });
    const remedy = timeline.getByRole('group', { name: forGate }).last();
    await expect(remedy).toBeVisible();
    await act('Stop');
    await remedy.getByRole('button').click();
    await expect.poll(saved).toMatchObject({ hosts: ['127.0.0.1'], write: [shared, forGate] });
  });

  await test.step('the Tools tab refuses a wrong host, and adds and removes openings', async () => {
    await tab('Tools');
    await button('Add a host').click();
    await card.getByRole('textbox').fill('https://example.com');
    await page.keyboard.press('Enter');
    await expect(card.getByRole('alert')).toContainText('with no https://');
    await page.keyboard.press('Escape');
    await button('Add package managers').click();
    await button('Remove 127.0.0.1').click();
    await button('Add a command').click();
    await card.getByRole('textbox').fill('docker *');
    await page.keyboard.press('Enter');
    await expect.poll(saved).toMatchObject({ hosts: PACKAGE_HOSTS, outside: ['docker *'] });
    expect(await seriousFindings(page, { within: '[aria-label=Sandbox]' })).toEqual([]);
  });

  await test.step('an agent with a way out is marked', async () => {
    await button('All agents').click();
    for (const role of ['main', 'navigation'] as const)
      await expect(page.getByRole(role).getByRole('img', { name: 'Partly confined' })).toBeVisible();
  });
});

test('with no sandbox, the window says how to get one, and one click runs an agent without', async ({ box, open }) => {
  breakBubblewrap(box);
  // The window takes its PATH from a login shell.
  box.write(join(box.home, '.profile'), `export PATH='${box.env.PATH}'`);
  box.model.script = calling([bash('touch asked')]);
  const { page, button, timeline, act, tab, addAgent } = await open();
  const remedy = /user namespaces|AppArmor/;
  await expect(page.getByRole('region', { name: 'This computer' }).getByRole('alert')).toContainText(remedy);

  await addAgent({ name: 'tester', tools: { allow: ['Bash(npm test)'] } });
  await expect(page.getByRole('alert')).toContainText(remedy);
  await button('Run without a sandbox').click();
  await expect(button('Run without a sandbox')).toBeHidden();
  await act('Wake');
  await expect(timeline.getByRole('group', { name: 'Run Bash?' })).toContainText('No sandbox');
  await expect(page.getByRole('heading', { name: 'tester' }).locator('..')).toContainText('No sandbox');
  await tab('Tools');
  await expect(page.getByRole('region', { name: 'Sandbox' })).toContainText('Off, so its commands can do whatever');
  await act('Stop');
});

test('a new agent is offered the package managers, and a template that installs starts with them', async ({
  box,
  open,
}) => {
  const { page, button, call, status } = await open();
  const offer = page.getByRole('checkbox', { name: 'Let its commands reach package managers' });
  await button(/^Failing tests/).click();
  await expect(offer).toBeChecked();
  await page.getByRole('dialog').getByText('Blank', { exact: true }).click();
  await expect(offer).not.toBeChecked();
  await offer.check();
  await page.getByRole('textbox', { name: 'Folder' }).fill(box.folder);
  await page.getByRole('textbox', { name: 'Tick prompt' }).fill('Look.');
  await button('Create').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  const { definition } = await call('agents.get', { agentId: (await status('agent')).id });
  expect(definition.sandbox.hosts).toEqual(PACKAGE_HOSTS);
});
