import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { _electron, expect } from '@playwright/test';
import { readOwnerRecord } from '../../electron/core/app/owner-record.ts';
import { findRuntime } from '../../scripts/lib/runtime.js';
import { alive } from '../support/processes.ts';
import { spyOnDesktop } from './desktop-spies.ts';
import { APP_ARGS, appEnvironment, test } from './window.ts';

const SIZE = { width: 1100, height: 720 };

test('agents run on behind a closed window, and the tray and notifications lead back to them', async ({
  box,
  open,
}) => {
  const closed = new EventEmitter();
  const closedDue = once(closed, 'due');
  box.model.script = async ({ prompt, toolResults }) => {
    if (toolResults.length > 0) return 'Done.';
    await closedDue;
    const call = prompt.includes('Tell')
      ? { name: 'mcp__tickwork__notify', input: { message: 'Disk <b>full</b>' } }
      : { name: 'Bash', input: { command: 'touch made' } };
    return { toolCalls: [call] };
  };
  const { app, page, call, tab, addAgent } = await open();
  const desktop = await spyOnDesktop(app);
  const ids = [await addAgent({ name: 'asker' }), await addAgent({ name: 'teller', prompt: 'Tell.' })];

  await test.step('a muted agent is left out, and the others are merged into one notification', async () => {
    ids.push(await addAgent({ name: 'quiet' }));
    await tab('Settings');
    await page.getByRole('checkbox', { name: 'Notify me' }).click();
    await expect(page.getByText('Muted quiet')).toBeVisible();
    for (const agentId of ids) await call('agents.act', { agentId, action: 'wake' });
    await expect.poll(desktop.tray).toBe('Tickwork: 3 working (working.png)');
    await app.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setBounds(size), SIZE);
    await desktop.closeWindow();

    closed.emit('due');
    await expect.poll(desktop.tray).toBe('Tickwork: 3 need you (needs-you.png)');
    const agents = ['asker: needs you', 'quiet: needs you', 'teller: waiting'];
    expect(await desktop.trayMenus()).toEqual([
      ['Open Tickwork', '3 need you', ...agents, 'Pause all', 'Resume all', 'Quit Tickwork'],
    ]);
    await expect
      .poll(desktop.notifications)
      .toEqual([{ title: '2 agents need you', body: 'asker: Asks to run Bash\nteller: Disk &lt;b>full&lt;/b>' }]);
  });

  await test.step('a second launch brings the window back at its size', async () => {
    const reopening = app.waitForEvent('window');
    const second = spawn(findRuntime().executable, [...APP_ARGS, '--log-level=3'], { env: appEnvironment(box) });
    const printed = text(second.stderr);
    expect(await once(second, 'exit')).toEqual([0, null]);
    expect(await printed).toBe('');
    await expect((await reopening).getByRole('heading', { name: 'quiet' })).toBeVisible();
    expect(await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())).toMatchObject(SIZE);
  });

  await test.step('a notification opens the tick that it is about', async () => {
    const [reopened] = app.windows();
    const again = new EventEmitter();
    const againDue = once(again, 'due');
    box.model.script = async () => {
      await againDue;
      return { toolCalls: [{ name: 'Bash', input: { command: 'touch second' } }] };
    };
    await reopened.evaluate(async ([asker, teller]) => {
      await window.tickwork.call('agents.act', { agentId: asker, action: 'stop' });
      await window.tickwork.call('agents.act', { agentId: teller, action: 'wake' });
    }, ids);
    await desktop.closeWindow();
    again.emit('due');
    await expect.poll(desktop.notifications).toMatchObject([{ title: 'teller needs you' }]);

    const reopening = app.waitForEvent('window');
    await desktop.clickNotification();
    const timeline = (await reopening).getByRole('region', { name: 'Timeline' });
    await expect(timeline.getByRole('button', { name: 'Allow once' })).toBeInViewport();
    await expect(timeline).toContainText('touch second');
  });

  await test.step('Quit warns of running ticks, and ends them only on a yes', async () => {
    const listed = await app.windows()[0].evaluate(() => window.tickwork.call('agents.list', {}));
    const pids = JSON.parse(listed)
      .value.map(({ pid }) => pid)
      .filter(Boolean);
    await desktop.clickInMenu('Quit Tickwork');
    await expect.poll(desktop.questions).toEqual(['teller and quiet are in the middle of work.']);
    expect(await alive(pids)).toHaveLength(2);

    const exited = once(app.process(), 'exit');
    await desktop.willAnswer(1);
    await desktop.clickInTray('Quit Tickwork');
    expect(await exited).toEqual([0, null]);
    expect(await alive(pids)).toEqual([]);
  });
});

test('agents are exported without secrets, imported and duplicated, and the app starts at login', async ({
  box,
  open,
}) => {
  const { app, page, call, button, tab, sidebar, state, act, addAgent } = await open();
  const desktop = await spyOnDesktop(app);
  const env = { API_TOKEN: 'hunter2-hunter2', REGION: 'eu' };
  await addAgent({ name: 'scout', env });
  const file = path.join(box.root, 'scout.json');

  await test.step('an export names what it left out, and comes back as a stopped agent', async () => {
    await tab('Settings');
    await desktop.willPick(file);
    await button('Export…').click();
    await expect(page.getByText('without the secrets in env.API_TOKEN')).toBeVisible();
    expect(readFileSync(file, 'utf8')).not.toContain('hunter2');

    await desktop.willPick(file);
    await desktop.clickInMenu('Import Agent…');
    await expect(page.getByRole('heading', { name: 'scout-2' })).toBeVisible();
    await expect(state).toHaveText('Stopped');
  });

  await test.step('a broken file is explained, and a missing folder is asked for', async () => {
    await desktop.willPick(box.write('../broken.json', '{ "promt": "Look." }'));
    await desktop.clickInMenu('Import Agent…');
    await expect(page.getByText(/broken\.json[^]*"prompt"/)).toBeVisible();

    const folder = path.join(box.root, 'moved');
    mkdirSync(folder);
    await desktop.willPick(box.write('../far.json', { name: 'far', folder: 'nowhere', prompt: 'Look.' }), folder);
    await desktop.clickInMenu('Import Agent…');
    await expect(page.getByRole('heading', { name: 'far' })).toBeVisible();
    expect(await call('agents.find', { name: 'far' })).toMatchObject({ folder });
  });

  await test.step('a duplicate keeps the secrets, which stay on this computer', async () => {
    await sidebar.getByRole('button', { name: /scout(?!-)/ }).click();
    await desktop.clickInMenu('Duplicate Agent');
    await expect(page.getByRole('heading', { name: 'scout-3' })).toBeVisible();
    const { id } = await call('agents.find', { name: 'scout-3' });
    expect((await call('agents.get', { agentId: id })).definition.env).toEqual(env);
  });

  await test.step('start at login writes an autostart entry, and removes it', async () => {
    if (process.platform !== 'linux') return;
    const entry = path.join(box.home, '.config/autostart/tickwork.desktop');
    const checkbox = page.getByRole('checkbox', { name: 'Start at login' });
    await desktop.clickInMenu('Settings…');
    await checkbox.click();
    await expect(checkbox).toBeChecked();
    expect(readFileSync(entry, 'utf8')).toMatch(/^Exec="env" "TICKWORK_HOME=.*"--hidden"$/m);
    await checkbox.click();
    await expect(checkbox).not.toBeChecked();
    expect(existsSync(entry)).toBe(false);
  });

  await test.step('SIGTERM quits in the middle of a tick without a question', async (step) => {
    step.skip(process.platform === 'win32', 'Windows has no signals.');
    box.model.script = () => ({ text: 'Thinking on.', stall: true });
    await sidebar.getByRole('button', { name: /scout(?!-)/ }).click();
    await act('Wake');
    await expect(state).toHaveText('Working');
    // The spy answers any question with "Keep running".
    app.process().kill('SIGTERM');
    expect(await once(app.process(), 'exit')).toEqual([0, null]);
  });
});

test('started at login it opens no window, and with no agent on, closing the window quits', async ({ box }) => {
  const app = await _electron.launch({
    executablePath: findRuntime().executable,
    args: [...APP_ARGS, '--hidden'],
    env: appEnvironment(box),
  });
  const exited = once(app.process(), 'exit');
  try {
    await expect.poll(() => readOwnerRecord(box.dataFolder)).not.toBeNull();
    const desktop = await spyOnDesktop(app);
    expect(app.windows()).toEqual([]);

    await desktop.clickInMenu('Settings…');
    const page = await app.firstWindow();
    await expect(page.getByRole('heading', { name: 'App settings' })).toBeVisible();
    await page.close();
    expect(await exited).toEqual([0, null]);
  } finally {
    await app.close();
  }
});
