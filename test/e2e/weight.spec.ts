import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { inRoot } from '../../scripts/lib/paths.js';
import { runOnElectronNode } from '../../scripts/lib/runtime.js';
import { IN_HUGE_TICK } from '../bench/window/long-tick-texts.ts';
import { callsDuring, mutationsDuring } from './page-spies.ts';
import { test } from './window.ts';

test('with twenty agents and a long history, the page stays small and lands where it should at once', async ({
  box,
  open,
}) => {
  mkdirSync(box.dataFolder, { mode: 0o700 });
  const file = path.join(box.dataFolder, 'tickwork.db');
  expect(await runOnElectronNode([inRoot('test/bench/window/write-history.ts'), file, '10000'])).toBe(0);
  const { app, page, prompt, sidebar, timeline, button, call } = await open();

  await test.step('All agents needs two scripts, and no element for each bar', async () => {
    await expect(button(/^Tick \d+: worked/)).toHaveCount(20);
    expect(await page.locator('script, link[rel=modulepreload]').count()).toBeLessThanOrEqual(2);
    expect(await page.locator('body *').count()).toBeLessThan(1500);
    await page.getByRole('toolbar').last().hover();
    await expect(page.getByRole('toolbar').last().getByRole('button')).toHaveCount(60);
  });

  await test.step('the launch has started no process for the network, and has not loaded Node’s fetch', async () => {
    const { types, modules } = await app.evaluate((electron) => ({
      types: electron.app.getAppMetrics().map(({ type }) => type),
      modules: process.moduleLoadList,
    }));
    expect(types).toContain('Tab');
    expect(types).not.toContain('Utility');
    expect(modules.filter((name) => /sqlite$|undici/.test(name))).toEqual([
      'Internal Binding sqlite',
      'NativeModule sqlite',
    ]);
  });

  /** What the next list that is mounted shows in its first frame. */
  async function firstFrameAfter(act) {
    const watch = await page.evaluateHandle(() => {
      const old = document.querySelector('#timeline-list');
      const frame = new Promise((resolve) => {
        requestAnimationFrame(function look() {
          const list = document.querySelector('#timeline-list');
          if (list === null || list === old) return requestAnimationFrame(look);
          const { top, bottom } = list.getBoundingClientRect();
          const rows = [...list.querySelectorAll('[data-row]')];
          const inView = rows.filter((row) => row.getBoundingClientRect().bottom > top + 1);
          resolve({
            rows: rows.length,
            topRow: inView[0].textContent,
            isFull: inView.at(-1).getBoundingClientRect().bottom > bottom - 1,
            isAtEnd: list.scrollHeight - list.clientHeight - list.scrollTop < 1,
          });
        });
      });
      return { frame };
    });
    await act();
    return watch.evaluate(({ frame }) => frame);
  }

  await test.step('a jump to another agent fetches the two pages that it shows, and nothing twice', async () => {
    const calls = await callsDuring({ app }, async () => {
      await button(/^Tick 114: worked/).click();
      await expect(timeline.getByText(/^Tick 114 ·/)).toBeInViewport();
      await expect(prompt).toBeVisible();
    });
    const pages = calls.filter(({ method }) => method === 'timeline.page');
    expect(pages.slice(0, 2)).toMatchObject([{ beforeId: expect.any(Number) }, { afterId: expect.any(Number) }]);
    expect(pages.filter(({ beforeId, afterId }) => (beforeId ?? afterId) === undefined)).toEqual([]);
    const asked = calls.filter(({ method }) => ['agents.get', 'timeline.strip', 'prompt.versions'].includes(method));
    expect(asked).toHaveLength(3);
    await expect(sidebar.getByRole('button', { name: 'agent-20' })).toBeInViewport();
  });

  await test.step('an agent opens at its end, and a jump at its tick, each with few rows', async () => {
    const opened = await firstFrameAfter(() => sidebar.getByRole('button', { name: 'agent-01' }).click());
    expect(opened).toMatchObject({ isAtEnd: true, isFull: true });
    const jumped = await firstFrameAfter(() => button(/^Tick 114: worked/).click());
    expect(jumped).toMatchObject({ isAtEnd: false, isFull: true, topRow: expect.stringContaining('Tick 114 ·') });
    expect(Math.max(opened.rows, jumped.rows)).toBeLessThan(30);
  });

  await test.step('rows move only as far as they are scrolled, while earlier ones are fetched and measured', async () => {
    const slipsPx = await timeline.evaluate(async (list) => {
      const STEP_PX = 300;
      const slips = [];
      const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      while (list.querySelector('[data-entry="1"]') === null) {
        await nextFrame();
        if (list.scrollTop < STEP_PX) continue;
        const row = [...list.querySelectorAll('[data-row]')].find((each) => each.offsetTop >= list.scrollTop);
        const before = row.getBoundingClientRect().top;
        list.scrollTop -= STEP_PX;
        await nextFrame();
        slips.push(Math.abs(row.getBoundingClientRect().top - before - STEP_PX));
      }
      return slips;
    });
    expect(slipsPx.length).toBeGreaterThan(30);
    expect(Math.max(...slipsPx)).toBeLessThan(2);
    expect(await timeline.locator('[data-row]').count()).toBeLessThan(60);
  });

  await test.step('a change to another agent touches its row in the sidebar, and nothing else', async () => {
    const { id: agentId } = await call('agents.find', { name: 'agent-02' });
    const changed = await mutationsDuring({ page }, async () => {
      await call('agents.update', { agentId, changes: { name: 'agent-02b' } });
      await expect(sidebar.getByRole('button', { name: 'agent-02b' })).toBeAttached();
    });
    expect(changed.length).toBeLessThan(6);
  });

  await test.step('no frame of a switch between agents lacks the rows, the strip or the prompt', async () => {
    const frames = await page.evaluate(async () => {
      const PARTS = ['#timeline-list [data-row]', 'main [role=toolbar] button', '[aria-label="Tick prompt"]'];
      const lacking = [];
      // A slow machine would otherwise reach the time after which an agent is shown with what has come.
      const { setTimeout: later } = window;
      window.setTimeout = (run, ms) => later(run, ms === 300 ? 30_000 : ms);
      for (const name of ['agent-03', 'agent-04', 'agent-05', 'agent-03']) {
        [...document.querySelectorAll('nav button > span')].find((label) => label.textContent === name).click();
        do {
          await new Promise((resolve) => requestAnimationFrame(resolve));
          lacking.push(PARTS.filter((part) => document.querySelector(part) === null));
        } while (document.querySelector('main h1').textContent !== name);
      }
      window.setTimeout = later;
      return lacking;
    });
    expect(frames.flat()).toEqual([]);
  });

  await test.step('a jump into a tick of 7,000 events fetches those around the step, and more as the reader goes on', async () => {
    await sidebar.getByRole('button', { name: 'Search' }).click();
    await page.getByRole('textbox', { name: 'Search the history' }).fill(IN_HUGE_TICK.text);
    const hits = page.getByRole('list', { name: 'Results' }).getByRole('button');
    await expect(hits).toHaveCount(IN_HUGE_TICK.hits);
    const calls = await callsDuring({ app }, async () => {
      await hits.last().click();
      await expect(timeline.getByText(IN_HUGE_TICK.text).first()).toBeInViewport();
    });
    expect(calls.filter(({ method }) => /^timeline\.\w*events$/i.test(method))).toEqual([]);
    await timeline.evaluate((list) => list.scrollBy(0, list.scrollHeight));
    await expect(timeline.getByText('file-52.txt')).toBeAttached();
  });

  await test.step('a search that is stopped before its first page shows no hit of the one before', async () => {
    await sidebar.getByRole('button', { name: 'Search' }).click();
    const field = page.getByRole('textbox', { name: 'Search the history' });
    const hits = page.getByRole('list', { name: 'Results' }).getByRole('listitem');
    await field.fill('property');
    await expect(hits).toHaveCount(40);
    // In one task, so that no page can come between them.
    await field.evaluate((box) => {
      box.select();
      document.execCommand('insertText', false, 'e');
      box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape', bubbles: true }));
    });
    await expect(hits).toHaveCount(0);
    await button('Search further back').click();
    await expect(hits).toHaveCount(40);
  });
});
