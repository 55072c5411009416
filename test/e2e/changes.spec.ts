import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { shopAgent } from '../../electron/demo/demo-agents.ts';
import { demoReply } from '../../electron/demo/demo-script.ts';
import { SHOP_FILES } from '../../electron/demo/shop.ts';
import { inRoot } from '../../scripts/lib/paths.js';
import { commitAll, git } from '../support/git.ts';
import { bash, calling } from '../support/scripts.ts';
import { seriousFindings } from './axe.ts';
import { test } from './window.ts';

function writeFiles(folder, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
}

async function expectAccessible(page, within = '[role=dialog]') {
  expect(await seriousFindings(page, { within })).toEqual([]);
}

test("the demo's bad tick is read, commented on, undone, redone and reviewed", async ({ box, open }) => {
  writeFiles(box.folder, { ...SHOP_FILES, 'private.txt': 'NOT-FOR-THE-MODEL' });
  const read = (name) => readFileSync(path.join(box.folder, name), 'utf8');
  const has = (name) => existsSync(path.join(box.folder, name));
  box.model.script = (request) => {
    // As a person would, while the tick runs.
    if (request.toolResults.length === 2) writeFiles(box.folder, { 'todo.md': 'Ask @private.txt\n' });
    return demoReply(request);
  };
  const { page, button, addAgent, act, tab, sidebar } = await open();
  await addAgent({ ...shopAgent({ shop: box.folder }), triggers: [] });
  await act('Wake');
  const diff = page.getByRole('dialog', { name: 'Tick 1', exact: true });
  const preview = page.getByRole('dialog', { name: /^Undo/ });
  const chosen = page.getByRole('option', { selected: true });

  await test.step('the row opens the diff, with what the shell did too', async () => {
    await button('4 files +3 −12').click();
    await expect(diff.getByRole('option')).toHaveText([/prices.js/, /shipping.js/, /tax.test.js/, /todo.md/]);
    await expect(diff.locator('.is-added .is-word')).toHaveText(['shipping', 'floor', '.DE']);
    await expectAccessible(page);
    await page.keyboard.press('s');
    await expect(diff.getByRole('textbox', { name: 'Before' })).toContainText('Math.round');
    await expect(diff.getByRole('textbox', { name: 'After' })).not.toContainText('Math.round');
    await page.keyboard.press('n');
    await expect(diff.locator('.is-picked')).toContainText('Tax is rounded');
    await page.keyboard.press('n');
    await expect(diff).toContainText('Renamed, with the same contents.');
  });

  await test.step('a comment reaches the agent with its line, which attaches no file', async () => {
    await page.keyboard.type('jj');
    await expect(chosen).toContainText('todo.md');
    await diff.locator('.is-number').click();
    await page.keyboard.type('junk');
    await page.keyboard.press('Escape');
    await page.keyboard.press('c');
    await expect(diff.getByRole('textbox', { name: 'Comment on line 1' })).toHaveValue('junk');
    await page.keyboard.press('Enter');
    await expect.poll(() => box.model.requests.at(-1).prompt).toMatch(/^About todo.md, line 1:\s+> Ask .*\s+junk$/);
    expect(box.model.requests.at(-1).text).not.toContain('NOT-FOR-THE-MODEL');
  });

  await test.step('one file is undone alone', async () => {
    await page.keyboard.press('k');
    await button('Undo file…').click();
    await expect(button('Undo')).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(chosen).toContainText('Undone');
    expect([has('test/tax.test.js'), has('src/ship.js')]).toEqual([true, false]);
    await page.keyboard.press('Escape');
  });

  await test.step('the preview marks what may be yours, and a conflict takes a second look', async () => {
    const edited = read('src/prices.js').replace('floor', 'ceil');
    writeFiles(box.folder, { 'src/prices.js': edited });
    await button('Undo tick 1…').click();
    await expect(preview.getByRole('alert')).toContainText('src/prices.js was changed later');
    await expect(preview.getByRole('listitem').filter({ hasText: 'todo.md' })).toContainText('May be yours');
    await expect(button('Overwrite and undo')).not.toBeFocused();
    await expectAccessible(page);
    await button('Overwrite and undo').click();
    await expect(button('4 files undone')).toBeVisible();
    expect(Object.keys(SHOP_FILES).map(read)).toEqual(Object.values(SHOP_FILES));
    await button('Redo tick 1').click();
    await expect(button('4 files +3 −12')).toBeVisible();
    expect(read('src/prices.js')).toBe(edited);
  });

  await test.step('All agents leads to the Changes tab until it is reviewed', async () => {
    await sidebar.getByRole('button', { name: 'All agents' }).click();
    await page.getByRole('region', { name: 'Agents' }).getByRole('button', { name: '1 to review' }).click();
    await page.emulateMedia({ colorScheme: 'dark', reducedMotion: 'reduce' });
    await expect(page.locator('.is-word').first()).toBeVisible();
    await expectAccessible(page, 'main');
    await button('Mark as reviewed').click();
    await expect(page.getByText('Nothing to review')).toBeVisible();
    await page.getByRole('radio', { name: '24 hours' }).click();
    await expect(chosen).toContainText('prices.js');
    await tab('Settings');
    await page.getByLabel('Keep snapshots').uncheck();
    await button('Save changes').click();
    await tab('Changes');
    await expect(page.getByText('Snapshots are off')).toBeVisible();
  });
});

test('a diff of 10,000 lines and 2,000 files keeps the page small, and shows an image', async ({ box, open }) => {
  const lines = (word) =>
    Array.from({ length: 10_000 }, (_, at) => `const v${at} = ${at % 2 ? word : 'same'}(${at});\n`);
  writeFiles(box.folder, { 'a.js': lines('before').join('') });
  const script = calling([bash('true')]);
  box.model.script = (request) => {
    if (request.toolResults.length === 1) {
      const many = Array.from({ length: 1998 }, (_, at) => [`many/${at}.txt`, `${at}\n`]);
      writeFiles(box.folder, { 'a.js': lines('after').join(''), ...Object.fromEntries(many) });
      copyFileSync(inRoot('resources/icon.png'), path.join(box.folder, 'z.png'));
    }
    return script(request);
  };
  const { page, button, addAgent, act } = await open();
  await addAgent({ name: 'big', tools: { default: 'allow' } });
  await act('Wake');
  await button(/^2,000 files/).click();
  const diff = page.getByRole('dialog');
  await expect(diff.locator('.is-added .is-word').first()).toHaveText('after');
  for (const key of ['s', 's']) {
    await page.keyboard.press(key);
    await diff.getByRole('group', { name: 'Lines' }).evaluate(async (scroller) => {
      // The end moves as the lines that come into view are measured.
      while (!scroller.textContent.includes('v9999 = after')) {
        scroller.scrollTo(0, scroller.scrollHeight);
        await new Promise(requestAnimationFrame);
      }
    });
    expect(await diff.locator('*').count()).toBeLessThan(4000);
  }
  await diff.getByRole('listbox').press('End');
  await expect(diff.getByRole('figure')).toContainText(/Added\d+ × \d+/);
  expect(await diff.getByRole('option').count()).toBeLessThan(60);
});

test('Undo back to here and Undo all say what they do and cannot do, and keep your edits', async ({ box, open }) => {
  const read = (name) => readFileSync(path.join(box.folder, name), 'utf8');
  const has = (name) => existsSync(path.join(box.folder, name));
  writeFiles(box.folder, { 'notes.md': 'top\n\n\n\n\nend\n', '.gitignore': 'data\n', 'data/db': 'only copy' });
  box.addInbox();
  git(box.folder, 'init');
  commitAll(box.folder);
  const { page, button, addAgent, act, tab, timeline } = await open();
  await addAgent({ name: 'tidy', tools: { default: 'allow' }, sandbox: { hosts: ['localhost:1'] } });
  const ticks = [
    [bash('touch first')],
    [bash("perl -pi -e 's/top/agent/' notes.md; git -c user.name=A -c user.email=a@localhost commit -qam 'Bad idea'")],
    [{ name: 'mcp__inbox__list_dms', input: {} }, bash('touch third; rm -r data')],
  ];
  for (const [index, calls] of ticks.entries()) {
    box.model.script = calling(calls);
    await act('Wake');
    await expect(button(`Undo tick ${index + 1}…`)).toBeVisible();
  }
  writeFiles(box.folder, { 'notes.md': 'agent\n\n\n\n\nmine\n' });
  const preview = page.getByRole('dialog');

  await timeline.getByRole('button', { name: /tick 2$/ }).click();
  await page.getByRole('menuitem', { name: 'Undo back to here…' }).click();
  await expect(preview).toHaveAccessibleName('Undo tick 2 and the one after it?');
  await expect(preview.getByRole('listitem')).toHaveText([
    /notes.md.*Restore, and keep later edits/,
    /third.*Delete/,
    /Bad idea/,
    'data/ deleted, and ignored by git',
    '1 call of list_dms, on inbox',
    'Whatever its commands may have sent to localhost:1',
  ]);
  await expect(preview).toContainText('Your history stays as it is.');
  await button('Undo').click();
  await expect(button('Redo tick 2')).toBeVisible();
  expect([has('first'), read('notes.md'), has('third')]).toEqual([true, 'top\n\n\n\n\nmine\n', false]);

  await button('Redo tick 2').click();
  await expect(button('Undo tick 3…')).toBeVisible();
  await tab('Changes');
  await button('Undo all…').click();
  await expect(preview).toHaveAccessibleName('Undo tick 1 and the 2 after it?');
  await button('Undo').click();
  await expect(page.getByText('Nothing to review')).toBeVisible();
  expect([has('first'), read('notes.md'), has('third')]).toEqual([false, 'top\n\n\n\n\nmine\n', false]);
});
