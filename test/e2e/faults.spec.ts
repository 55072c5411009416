import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { usageWindowHeaders } from '../../electron/demo/model-reply.ts';
import { CLI_BUNDLE } from '../../scripts/lib/launch.js';
import { inRoot } from '../../scripts/lib/paths.js';
import { findRuntime } from '../../scripts/lib/runtime.js';
import { alive } from '../support/processes.ts';
import { test } from './window.ts';

test('the page is shut in, comes back whole after a crash, and SIGTERM leaves no process', async ({ box, open }) => {
  let finishReply;
  box.model.script = () => ({ text: 'Halfway and onward.', stall: new Promise((resolve) => (finishReply = resolve)) });
  const { app, page, call, timeline, prompt, act, status, addAgent, errors } = await open();
  await app.evaluate(({ powerSaveBlocker }) => {
    const start = powerSaveBlocker.start.bind(powerSaveBlocker);
    powerSaveBlocker.start = (kind) => (globalThis.blocker = start(kind));
  });
  const isKeptAwake = () =>
    app.evaluate(({ powerSaveBlocker }) => powerSaveBlocker.isStarted(globalThis.blocker ?? -1));

  await test.step('the page has no Node, runs no inline script, fetches nothing and goes nowhere', async () => {
    const reach = await page.evaluate(async (url) => {
      document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
      const fetched = await fetch(url, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      );
      const answers = [
        await window.tickwork.call('agents.get', { agentId: 'x' }),
        await window.tickwork.desktop('constructor', {}),
      ];
      return [
        typeof require,
        typeof process,
        'ran' in window,
        fetched,
        window.open(url),
        ...answers.map((json) => JSON.parse(json).ok),
      ];
    }, box.model.url);
    expect(reach).toEqual(['undefined', 'undefined', false, false, null, false, false]);
    await expect.poll(() => errors.length).toBeGreaterThanOrEqual(2);
    for (const error of errors.splice(0)) expect(error).toMatch(/Content Security Policy/);
  });

  await test.step('another window is not answered, though it has the same page and bridge', async () => {
    const answers = await app.evaluate(
      async ({ BrowserWindow }, [preload, url]) => {
        const stranger = new BrowserWindow({ show: false, webPreferences: { preload } });
        await stranger.loadURL(url);
        const calls = `Promise.all([tickwork.call('agents.list', {}), tickwork.desktop('launch.get', {})])`;
        return stranger.webContents.executeJavaScript(calls).finally(() => stranger.destroy());
      },
      [inRoot('dist/electron/preload.cjs'), page.url()],
    );
    expect(answers.map((json) => JSON.parse(json).problem?.code)).toEqual(['bad-sender', 'bad-sender']);
  });

  await test.step('a fault in the main process is logged, and stops nothing', async () => {
    await app.evaluate(() => void setImmediate(() => JSON.parse('not-json')));
    await expect.poll(() => readFileSync(path.join(box.dataFolder, 'tickwork.log'), 'utf8')).toContain('not-json');
  });

  await page.getByRole('button', { name: 'App settings' }).click();
  await page.getByLabel('stay awake').uncheck();
  await page.getByLabel('Webhook port').fill('24680');
  // An unsaved change outlasts another screen.
  for (const name of ['Search', 'App settings']) await page.getByRole('button', { name }).click();
  await page.getByRole('button', { name: 'Save changes' }).click();
  await expect(page.getByText('Saved the settings')).toBeVisible();
  expect(await call('settings.get')).toMatchObject({ keepAwake: false, webhookPort: 24_680 });
  await addAgent({ name: 'steady' });
  expect(await isKeptAwake()).toBe(false);
  await act('Wake');
  await expect(timeline).toContainText('Halfway');
  expect(await isKeptAwake()).toBe(true);
  await prompt.fill('unsaved-draft');
  const { pid } = await status('steady');

  // Playwright cannot use a page again once it has crashed, so the rest is read through the main process.
  const inPage = (code) =>
    app.evaluate(
      ({ BrowserWindow }, source) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(source),
      code,
    );
  await app.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const loaded = new Promise((resolve) => webContents.once('did-finish-load', resolve));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    await loaded;
  });
  await expect.poll(() => inPage('document.body.innerText')).toMatch(/Tick 1.*Halfway.*unsaved-draft/s);
  finishReply();
  await expect.poll(() => inPage('document.body.innerText')).toMatch(/Idle.*Halfway and onward\./s);
  await expect.poll(isKeptAwake).toBe(false);
  expect(await inPage(`tickwork.call('agents.find', { name: 'steady' }).then(JSON.parse)`)).toMatchObject({
    value: { pid },
  });

  const wasStopped = await app.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    return new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
  }, box.model.url);
  expect(wasStopped).toBe(true);

  await test.step('SIGTERM leaves no process', async (step) => {
    step.skip(process.platform === 'win32', 'Windows has no signals.');
    const main = app.process();
    const exited = new Promise((resolve) => main.once('exit', resolve));
    main.kill('SIGTERM');
    expect(await exited).toBe(0);
    expect(await alive([pid])).toEqual([]);
  });
});

test.describe(() => {
  test.use({ payer: 'subscription' });

  test('a hold shows its cause and its offer, beside who pays and how much is used', async ({ box, open }) => {
    let used = 0.38;
    box.model.script = () => ({
      text: 'Done.',
      usage: { inputTokens: 20_000 },
      headers: usageWindowHeaders(used, Date.now() + 3_600_000),
    });
    const { page, button, state, act, addAgent } = await open();
    const holds = page.getByRole('region', { name: 'Holds' });
    await addAgent({ name: 'thrifty', limits: { usdPerDay: 0.01 } });
    await act('Wake');
    await expect(state).toHaveText('Held');
    await expect(holds).toContainText('$0.01');
    await expect(page.getByTitle('Who pays')).toContainText('subscription');
    await expect(page.getByRole('meter', { name: '5-hour usage' })).toHaveAttribute('aria-valuetext', '38%');
    await expect(page.getByRole('meter', { name: 'Spent today' })).toHaveAttribute('aria-valuenow', '100');
    await page.reload();
    await button('While you were away').click();
    const away = page.getByRole('region', { name: 'While you were away' });
    await away.getByRole('button', { name: 'thrifty' }).click();
    await away.getByRole('button', { name: /^Held for/ }).click();
    await button('Raise for today').click();
    await expect(state).toHaveText('Waiting');

    await page.getByRole('tab', { name: 'Settings' }).click();
    await page.getByLabel('Dollars a day').clear();
    await button('Save changes').click();
    await expect(page.getByText('Saved thrifty')).toBeVisible();
    used = 0.85;
    await act('Wake');
    await button('Ignore until the reset').click();
    await expect(holds).toHaveCount(0);
  });
});

test('a damaged database is left alone and explained, and a running `run` is taken over', async ({ box, open }) => {
  const database = path.join(box.dataFolder, 'tickwork.db');
  const garbage = 'This is not a database. '.repeat(100);
  mkdirSync(box.dataFolder);
  writeFileSync(database, garbage);
  const { page, button, sidebar, status } = await open();
  await expect(page.getByRole('main')).toContainText(database);
  expect(readFileSync(database, 'utf8')).toBe(garbage);

  writeFileSync(database, '');
  const args = [CLI_BUNDLE, 'run', box.folder, '--name', 'looper', '--prompt', 'Look.', '--every', '1h'];
  const run = spawn(findRuntime().executable, args, {
    env: { ...box.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: 'ignore',
  });
  const ended = once(run, 'exit');
  try {
    await expect.poll(() => box.model.requests.length).toBe(1);
    await button('Try again').click();
    await expect(page.getByRole('main')).toContainText(`process ${run.pid}`);
    await button('Take over').click();
    expect(await ended).toEqual([0, null]);
    await expect(sidebar).toContainText('looper');
    expect((await status('looper')).want).toBe('running');
  } finally {
    run.kill();
  }
});
