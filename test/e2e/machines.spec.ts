import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { skipOnboarding } from '../../electron/core/drivers/claude/isolated-environment.ts';
import { readOwnerRecord } from '../../electron/core/app/owner-record.ts';
import { createSandbox } from '../support/create-sandbox.ts';
import { commitAll, git } from '../support/git.ts';
import { bash, calling } from '../support/scripts.ts';
import { giveSsh, startSshMachine, writeScript } from '../support/ssh-machine.ts';
import { runTickwork, startTickwork } from './run-tickwork.ts';
import { test as base } from './window.ts';

const test = base.extend({
  server: async ({ box }, provide) => {
    const notify = { name: 'mcp__tickwork__notify', input: { message: 'Look at this' } };
    const server = await createSandbox(calling([bash('echo needle > found.txt'), notify], 'Found it.'));
    const machine = await startSshMachine(server, { hasTickwork: false });
    giveSsh(box, machine.entry('server'));
    await provide({ ...server, relay: machine.relay });
    await machine.dispose();
    await server.dispose();
  },
});

test.skip(process.platform === 'win32', 'There is no sshd to start.');

test('a machine is added, and its agent is used, lost and found again beside a namesake', async ({
  box,
  server,
  open,
}) => {
  test.slow();
  const folder = path.join(server.home, 'project');
  mkdirSync(folder);
  skipOnboarding(server.home, [folder]);
  const { page, call, button, act, tab, sidebar, state, timeline, prompt } = await open();
  const dialog = (name: string | RegExp) => page.getByRole('dialog', { name });
  const env = { API_TOKEN: 'very-secret-token', COLOUR: 'red' };
  await call('agents.create', {
    name: 'scout',
    folder: box.folder,
    prompt: 'Look.',
    triggers: [],
    env,
    tools: { ask: ['Bash'] },
  });

  await test.step('adding it offers the install', async () => {
    await sidebar.getByRole('button', { name: 'App settings' }).click();
    await button('Add a machine…').click();
    await page.getByLabel('Name', { exact: true }).fill('box');
    await page.getByLabel('Host', { exact: true }).fill('server');
    await button('Add').click();
    await expect(dialog('Add a machine')).toContainText('Tickwork was not found on box');
    await button('Install and add').click();
    await expect(page.getByRole('region', { name: 'Other machines' })).toContainText('boxConnected');
  });

  await test.step('an agent is copied into a folder that is picked there, without its secrets', async () => {
    await sidebar.getByRole('button', { name: 'scout' }).click();
    await tab('Settings');
    await button('Copy to machine…').click();
    await page.getByLabel('Folder there').fill('');
    await dialog('Copy to machine').getByRole('button', { name: 'Choose…' }).click();
    await button('project').click();
    await expect(dialog('Choose the agent’s folder')).toContainText(folder);
    await button('Use this folder').click();
    await dialog('Copy to machine').getByRole('button', { name: 'Copy', exact: true }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('scout @ box');
    await expect(page.getByLabel('Variables')).toHaveValue('COLOUR=red');
  });

  await test.step('its request is in the one list, and outlasts a lost connection', async () => {
    await tab('Timeline');
    await expect(prompt).toContainText('Look.');
    await act('Start');
    await act('Wake');
    await expect(state).toHaveText('Needs you');
    server.relay.cut();
    await expect(state).toHaveText('Connection lost');
    await expect(sidebar).toContainText(/Connection lost.*scout @ boxLast seen/);
    await expect(button('Wake')).toBeDisabled();
    await button('Pause all').click();
    await expect(page.getByText('The connection to box was lost, so this was not done.').first()).toBeVisible();
    await sidebar.getByRole('button', { name: 'All agents' }).click();
    await expect(page.getByRole('main')).toContainText('What needs you on box is not known. Last seen');
    server.relay.mend();
    await expect(button('Allow once')).toBeVisible();
    await button('Allow once').click();
    await expect(button('Found it.')).toBeVisible();
  });

  await test.step('its message and its changes are in the inbox, and its files are not opened here', async () => {
    const lines = page.getByRole('option');
    await expect(lines).toHaveText([/^Messagescout @ boxLook at this/, /^Changesscout @ box/]);
    await button('Mark as read').click();
    await expect(lines).toHaveText([/^Changesscout @ box/]);
    await expect(page.getByRole('group', { name: 'Detail' })).toContainText(/Tick 1: Found it.*found\.txt/);
    await expect(button('Open in editor')).toHaveCount(0);
    await sidebar.getByRole('button', { name: 'scout @ box' }).click();
    await page.keyboard.press('ControlOrMeta+b');
    await expect(page.getByText('Its files are on another machine.')).toBeVisible();
  });

  await test.step('its history is searched, and its tick undone', async () => {
    await sidebar.getByRole('button', { name: 'Search' }).click();
    await page.getByLabel('Search the history').fill('needle');
    await page.getByRole('list', { name: 'Results' }).getByRole('button', { name: 'scout @ box' }).first().click();
    await expect(timeline).toContainText('Found it.');
    await timeline.getByRole('button', { name: /^1 file/ }).click();
    await expect(dialog(/^Tick 1/)).toContainText('needle');
    await button('Undo…').click();
    await button('Undo').click();
    await expect.poll(() => existsSync(path.join(folder, 'found.txt'))).toBe(false);
    await page.reload();
  });

  await test.step('its servers are edited, and its conversation is taken over', async () => {
    const agentId = (await call('agents.list')).find(({ name }) => name === 'scout @ box').id;
    await call('mcp.save', { agentId, text: '{"mcpServers": {}}', base: null });
    expect(existsSync(path.join(folder, '.mcp.json'))).toBe(true);
    await button('Take over').click();
    const terminal = page.getByRole('region', { name: 'Claude Code terminal' });
    await expect(terminal).toContainText('Found it.');
    await page.keyboard.type('plum');
    await expect(terminal).toContainText('❯ plum');
    await call('terminal.close', { agentId });
  });

  await test.step('a new agent is made there, and forgetting the machine takes its agents off the list', async () => {
    await button('New agent').click();
    await page.getByLabel('Machine', { exact: true }).selectOption('box');
    await dialog('New agent').getByRole('button', { name: 'Choose…' }).click();
    await expect(button('project')).toBeVisible();
    await button('Use this folder').click();
    await dialog('New agent').getByLabel('Tick prompt').fill('Rest.');
    await button('Create').click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('home @ box');
    await runTickwork(box.env, 'machine', 'rm', 'box');
    await expect(sidebar).not.toContainText('@ box');
  });
});

test("another machine's pull request opens only at a click", async ({ server, open }) => {
  test.slow();
  const url = 'http://127.0.0.1/pull/1';
  writeScript(path.join(server.sleepStandIns.folder, 'gh'), `echo ${url}`);
  // It runs here what git would run on the host.
  writeScript(path.join(server.sleepStandIns.folder, 'ssh'), 'for last; do :; done; exec sh -c "$last"');
  git(server.root, 'init', '--bare', 'origin.git');
  git(server.folder, 'init', '--initial-branch=main');
  git(server.folder, 'remote', 'add', 'origin', `127.0.0.1:${server.root}/origin.git`);
  server.write('notes.md', 'old');
  commitAll(server.folder);
  const { app, page, call, button, tab, sidebar, act, state } = await open();
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = (link) => Promise.resolve(void globalThis.opened.push(link));
  });
  const opened = () => app.evaluate(() => globalThis.opened);
  const machine = { name: 'box', way: { ssh: 'server' }, install: true };
  await page.evaluate((given) => window.tickwork.desktop('machines.add', given), machine);
  await expect.poll(() => call('app.status', { machine: 1 }).then(Boolean, () => false)).toBe(true);

  const fixer = { name: 'fixer', folder: server.folder, prompt: 'Fix.', triggers: [], worktree: true };
  const { id: agentId } = await call('agents.create', { ...fixer, machine: 1 });
  await sidebar.getByRole('button', { name: 'fixer @ box' }).click();
  await act('Start');
  await expect(state).toHaveText('Waiting');
  server.write(path.join((await call('triggers.status', { agentId })).worktree.path, 'notes.md'), 'new');
  await tab('Changes');
  await button('Open a pull request').click();
  await expect(page.getByRole('region', { name: 'Merge' })).toContainText(`The pull request is at ${url}`);
  expect(await opened()).toEqual([]);
  await button('Open').click();
  await expect.poll(opened).toEqual([url]);
});

test('the window is a guest of tickwork run, and takes over only when asked', async ({ box, open }) => {
  const file = box.write('agent.json', { name: 'scout', prompt: 'Look.', triggers: [] });
  const run = startTickwork(box.env, 'run', file);
  try {
    await expect.poll(() => readOwnerRecord(box.dataFolder)?.kind).toBe('run');
    const { button, sidebar, act, state, timeline } = await open();
    await button('Show them here').click();
    await sidebar.getByRole('button', { name: 'scout' }).click();
    await act('Wake');
    await expect(timeline).toContainText('Done.');
    expect(readOwnerRecord(box.dataFolder).kind).toBe('run');

    run.kill();
    await expect(state).toHaveText('Connection lost');
    await button('Run agents in this window').click();
    await expect(state).toHaveText('Stopped');
    await act('Resume');
    await act('Wake');
    await expect(timeline.getByText('Done.', { exact: true }).nth(1)).toBeVisible();
  } finally {
    run.kill();
  }
});

test('All agents draws a large fleet only as far as it is scrolled', async ({ box, open }) => {
  const { page, call } = await open();
  for (let number = 1; number <= 50; number++) {
    const folder = path.join(box.folder, `agent-${number}`);
    mkdirSync(folder);
    await call('agents.create', { name: path.basename(folder), folder, prompt: 'Look.', triggers: [] });
  }
  const rows = page.getByRole('main').getByRole('button', { name: 'Start' });
  await expect(page.getByText('26 more')).toBeAttached();
  await expect(rows).toHaveCount(24);
  for (const count of [48, 50]) {
    await rows.last().focus();
    await expect(rows).toHaveCount(count);
  }
});
