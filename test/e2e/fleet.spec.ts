import { expect } from '@playwright/test';
import { bash, calling, stalling } from '../support/scripts.ts';
import { test } from './window.ts';

test('All agents puts those that need you first, answers in place, and pauses all', async ({ box, open }) => {
  box.model.script = calling([bash('touch made')], 'Made the file.');
  const { page, button, sidebar, status, addAgent } = await open();
  await addAgent({ name: 'alpha', tools: { default: 'allow' } });
  await addAgent({ name: 'zulu' });
  await button('All agents').click();
  const rows = page.getByRole('region', { name: 'Agents', exact: true }).getByRole('listitem');
  const row = (name) => rows.filter({ hasText: name });
  const press = (name, action) => row(name).getByRole('button', { name: action, exact: true }).click();

  await press('alpha', 'Wake');
  await expect(row('alpha')).toContainText(/No tick is due.*Made the file\..*\$0\.\d*[1-9]\d* \/ \$10/);
  await expect(row('alpha').getByRole('button', { name: 'Tick 1: worked' })).toBeVisible();

  await press('zulu', 'Wake');
  await expect(rows).toHaveText([/^zuluAsks to run/, /^alpha/]);
  await page.getByRole('option', { name: /^Approval/ }).click();
  await page.getByRole('region', { name: 'Needs you' }).getByRole('button', { name: 'Allow once' }).click();
  await expect(rows).toHaveText([/^alpha/, /^zulu.*Made the file/]);

  box.model.script = stalling;
  await press('alpha', 'Wake');
  await expect(row('alpha').getByRole('img', { name: 'Working' })).toBeVisible();
  await button('Pause all').click();
  await expect(row('zulu').getByRole('img', { name: 'Paused' })).toBeVisible();
  await expect.poll(() => status('alpha')).toMatchObject({ want: 'paused', state: 'working' });
  await press('alpha', 'Interrupt');
  await expect(rows.getByRole('img', { name: 'Paused' })).toHaveCount(2);
  await button('Resume all').click();
  await expect(sidebar.getByRole('img', { name: 'Waiting' })).toHaveCount(2);
});

test('the keyboard reaches every action, panels keep their size, and fifty long names fit', async ({ box, open }) => {
  box.model.script = stalling;
  const first = await open();
  const { app, page, button, state, prompt, sidebar, call, addAgent } = first;
  const press = (keys) => page.keyboard.press(`ControlOrMeta+${keys}`);
  await addAgent({ name: 'support' });
  async function runCommand(words) {
    await press('k');
    await page.getByRole('dialog').getByRole('combobox').fill(words);
    await expect(page.getByRole('option', { selected: true })).toContainText(words, { ignoreCase: true });
    await page.keyboard.press('Enter');
  }

  await test.step('shortcuts act on the agent in view, and no two share keys', async () => {
    for (const [keys, reached] of [
      ['Shift+W', 'Working'],
      ['.', 'Waiting'],
      ['Shift+P', 'Paused'],
      ['Shift+X', 'Stopped'],
      ['Shift+P', 'Waiting'],
    ]) {
      await press(keys);
      await expect(state).toHaveText(reached);
    }
    await press('Shift+N');
    const confirmation = await page.getByText('Cleared the conversation of support').boundingBox();
    expect(confirmation.x + confirmation.width).toBeLessThan((await page.getByRole('main').boundingBox()).x);
    await press('k');
    await expect(page.getByRole('option').first()).toContainText('Wake');
    const keys = (await page.getByRole('option').allInnerTexts()).map((text) => text.split('\n').at(-1));
    expect(keys.filter((each) => !/^(Ctrl|⌘)/.test(each))).toEqual(['No tick is due']);
    expect(new Set(keys).size).toBe(keys.length);
    await page.keyboard.press('Escape');
  });

  await test.step('the palette goes to screens, agents and fields, and a dialog gives the focus back', async () => {
    await runCommand('spending');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Spending');
    await runCommand('supp');
    await expect(prompt).toBeVisible();
    await press('3');
    await expect(page.getByRole('tab', { selected: true })).toHaveText('Tools');
    await runCommand('edit the tick');
    await expect(prompt).toBeFocused();
    await runCommand('write a message');
    await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused();
    await button('Jump to a date').focus();
    await page.keyboard.press('Enter');
    await expect(page.getByLabel('Date and time')).toBeFocused();
    await page.keyboard.press('Escape');
    await expect(button('Jump to a date')).toBeFocused();
    await expect(button('Jump to a date')).toHaveCSS('outline-style', 'solid');
  });

  await test.step('reduced motion stops what moves', async () => {
    await expect(button('Wake')).not.toHaveCSS('transition-duration', '0s');
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await expect(button('Wake')).toHaveCSS('transition-duration', '0s');
  });

  await test.step('nothing is pushed out of a small window or a huge one', async () => {
    const longName = (number) => `${number}-${'a-very-long-name'.repeat(4)}`;
    for (let number = 1; number < 50; number += 1) {
      await call('agents.create', { name: longName(number), folder: box.folder, prompt: 'Look.' });
    }
    const scrollsSideways = () =>
      page.evaluate(() =>
        [...document.querySelectorAll('html, body *')]
          .filter((each) => each.matches('html, main') || getComputedStyle(each).overflowX === 'auto')
          .filter((each) => each.scrollWidth > each.clientWidth + 1)
          .map((each) => each.outerHTML.slice(0, 200)),
      );
    for (const [width, height] of [
      [900, 600],
      [3840, 2160],
    ]) {
      await page.setViewportSize({ width, height });
      await press('Shift+A');
      const rows = page.getByRole('main').getByRole('listitem');
      // The list grows as it is scrolled.
      await expect(async () => {
        await rows.last().scrollIntoViewIfNeeded();
        expect(await rows.count()).toBe(50);
      }).toPass();
      await expect(button('Pause all')).toBeInViewport({ ratio: 1 });
      expect(await scrollsSideways()).toEqual([]);
      await sidebar.getByRole('button', { name: longName(49) }).click();
      for (const part of [button('Start'), page.getByRole('textbox', { name: 'Message' }), prompt])
        await expect(part).toBeInViewport();
      for (const tab of await page.getByRole('tab').all()) {
        await tab.click();
        await expect(page.getByText(/^Loading/)).toHaveCount(0);
        expect(await scrollsSideways()).toEqual([]);
      }
    }
  });

  await test.step('a panel that is dragged or moved by key has that size after a relaunch', async () => {
    const panels = (window) => [window.sidebar, window.page.getByRole('complementary')];
    const widths = (window) => Promise.all(panels(window).map(async (panel) => (await panel.boundingBox()).width));
    await page.setViewportSize({ width: 1280, height: 800 });
    await first.tab('Timeline');
    const [sidebarPx] = await widths(first);
    await sidebar.getByRole('separator').press('ArrowRight');
    await page.getByRole('separator', { name: 'Prompt and limits' }).hover();
    await page.mouse.down();
    await page.mouse.move(1280 - 400, 300);
    await page.mouse.up();
    await expect.poll(() => widths(first)).toEqual([sidebarPx + 16, 400]);
    await app.close();
    const second = await open();
    await second.page.setViewportSize({ width: 1280, height: 800 });
    await expect.poll(() => widths(second)).toEqual([sidebarPx + 16, 400]);
  });
});
