import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { commitAll, git } from '../support/git.ts';
import { bash, calling } from '../support/scripts.ts';
import { seriousFindings } from './axe.ts';
import { runTickwork } from './run-tickwork.ts';
import { test } from './window.ts';

const QUESTION = {
  question: 'Which currency should refunds use?',
  header: 'Currency',
  multiSelect: false,
  options: [
    { label: 'Euro', description: 'As the shop does' },
    { label: 'Dollar', description: 'As the bank does' },
  ],
};
const CHECK = { command: 'grep ok state || { seq 60; echo "error: $PWD/state is not ok"; exit 1; }' };
const notify = (message) => ({ name: 'mcp__tickwork__notify', input: { message } });

/** Each agent's prompt is its name. */
const NIGHT = {
  billing: calling([{ name: 'AskUserQuestion', input: { questions: [QUESTION] } }]),
  deps: calling([bash('echo bad > state')], 'Raised every dependency.'),
  docs: calling([bash('echo Hello > guide.md'), notify('The guide needs a picture')], 'Wrote the guide.'),
  lint: calling([bash('echo tidy > style.css')], 'Tidied the styles.'),
  support: calling([bash('touch first'), bash('touch second'), bash('touch third')], 'Answered the tickets.'),
  tax: calling([notify('I cannot fix the tax test')], 'Gave up.'),
};

test('a night of six agents is reviewed by keyboard alone', async ({ box, open }) => {
  test.slow();
  box.model.script = (request) => NIGHT[/I am (\w+)/.exec(request.text)[1]](request);
  const { page, call, sidebar, status, timeline } = await open();
  await page.setViewportSize({ width: 1100, height: 700 });
  const inFolder = (name, file = '') => join(box.root, name, file);
  const inbox = page.getByRole('region', { name: 'Needs you' });
  const lines = inbox.getByRole('option');
  const chosen = inbox.getByRole('option', { selected: true });
  const report = page.getByRole('region', { name: 'While you were away' });
  const press = (key) => page.keyboard.press(key);
  async function answer(key) {
    await expect(inbox.locator(`[data-settled=true] [data-key="${key}"]:not(:disabled)`)).toBeVisible();
    await press(key);
  }

  await test.step('the night', async () => {
    const fields = {
      deps: { check: CHECK },
      docs: { worktree: true, check: CHECK },
      lint: { until: { command: 'test -e style.css' }, check: CHECK },
      support: { tools: { default: 'ask' }, limits: { usdPerDay: 5 } },
    };
    for (const name of Object.keys(NIGHT)) {
      const folder = inFolder(name);
      mkdirSync(folder);
      writeFileSync(join(folder, 'state'), 'ok\n');
      git(folder, 'init', '--initial-branch=main');
      commitAll(folder);
      const plain = { prompt: `I am ${name}.`, triggers: [], tools: { default: 'allow' }, sandbox: false };
      const { agent } = await call('agents.put', { name, folder, ...plain, ...fields[name] });
      for (const action of ['resume', 'wake']) await call('agents.act', { agentId: agent.id, action });
    }
    const { id: agentId } = await status('tax');
    const ticks = async () => (await call('ticks.list', { agentId })).length;
    await expect.poll(ticks).toBe(1);
    await call('agents.act', { agentId, action: 'wake' });
    await expect.poll(ticks).toBe(2);
    await call('agents.update', { agentId, changes: { limits: { usdPerDay: 0.001 } } });
    await expect(lines).toHaveCount(10);
    await page.reload();
  });

  await test.step('the list and the summary fit a small window', async () => {
    await expect(lines).toHaveText([
      /^Approvalsupporttouch first$/,
      /^QuestionbillingWhich currency/,
      /^Heldtax/,
      /^Check brokedepsBroke the check “grep/,
      /^Messagedocs/,
      /^MessagetaxI cannot fix the tax test×2$/,
      /^Donelint/,
      /^Changesdeps/,
      /^Changesdocs/,
      /^Changeslint/,
    ]);
    const row = (name) => report.getByRole('row', { name: new RegExp(`^${name}`) });
    await expect(row('docs').getByRole('cell')).toHaveText(['Wrote the guide.', '1 file +1', 'passed', /^~\$0\.\d+/]);
    await expect(row('deps')).toContainText(/1 failed.*1 file \+1 −1failed/);
    await expect(row('billing')).toContainText('Waiting for your answer');
    await expect(row('tax')).toContainText('I cannot fix the tax test ×2');
    for (const name of Object.keys(NIGHT)) await expect(row(name)).toBeInViewport({ ratio: 1 });
    await expect(lines.last()).toBeInViewport({ ratio: 1 });
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      expect(await seriousFindings(page, { within: 'main' })).toEqual([]);
    }
  });

  await test.step('the command line tells the same', async () => {
    const printed = await runTickwork(box.env, 'report');
    expect(printed).toContain('billing: Asks: “Which currency should refunds use?”');
    expect(printed).toContain('tax: Message: I cannot fix the tax test ×2');
  });

  await test.step('a key that meets a request as it arrives answers nothing', async () => {
    await answer('a');
    await expect(chosen).toContainText('Which currency');
    await expect(lines.first()).toContainText('touch second');
    expect(existsSync(inFolder('support', 'first'))).toBe(true);
    await press('k');
    await answer('d');
    await page.keyboard.type('Not today');
    // In the page, since no round trip from here is sure to be that quick.
    const pressed = page.evaluate(
      () =>
        new Promise((resolve) => {
          const list = document.querySelector('[role=listbox]');
          const watch = new MutationObserver(async () => {
            if (!list.textContent.includes('touch third')) return;
            watch.disconnect();
            for (const key of ['k', 'a']) {
              list.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
              await new Promise((next) => setTimeout(next));
            }
            resolve(list.querySelector('[aria-selected=true]').textContent);
          });
          watch.observe(list, { childList: true });
        }),
    );
    await press('Enter');
    expect(await pressed).toContain('touch third');
    await expect(inbox.locator('[data-settled=true]')).toBeVisible();
    expect(await call('approvals.list')).toHaveLength(2);
    expect(box.model.requests.some(({ text }) => text.includes('Not today'))).toBe(true);
    await answer('a');
  });

  await test.step('a question is answered, and a broken check is read and undone', async () => {
    await expect(chosen).toContainText('Which currency');
    await answer('2');
    await press('Enter');
    await expect.poll(() => JSON.stringify(box.model.requests)).toMatch(/refunds use\?\W+Dollar/);
    await expect(chosen).toContainText('Held');
    await expect(inbox.getByRole('listbox')).toBeFocused();
    await press('ArrowDown');
    await expect(inbox.locator('pre')).toHaveText(/60\serror: state is not ok$/);
    await expect(inbox.locator('pre')).toBeInViewport({ ratio: 1 });
    await answer('o');
    await expect(page.getByRole('dialog', { name: 'Tick 1' })).toContainText('bad');
    await press('Escape');
    await answer('u');
    await expect(page.getByRole('button', { name: 'Undo', exact: true })).toBeFocused();
    await press('Enter');
    await expect(page.getByRole('dialog')).toHaveCount(0);
    expect(readFileSync(inFolder('deps', 'state'), 'utf8')).toBe('ok\n');
    await answer('e');
  });

  await test.step('news is marked as read, and changes are merged or reviewed', async () => {
    for (const line of [/^Messagedocs/, /^Messagetax/, /^Donelint/]) {
      await expect(chosen).toHaveText(line);
      await answer('e');
    }
    await expect(chosen).toHaveText(/^Changesdocs/);
    await expect(inbox).toContainText(/Tick 1: Wrote the guide.*passed/);
    await answer('o');
    await expect(page.getByRole('dialog').getByRole('button', { name: 'Merge' })).toBeEnabled();
    await press('m');
    for (const name of ['lint', 'support']) {
      await expect(chosen).toContainText(`Changes${name}`);
      await answer('o');
      await expect(page.getByRole('dialog').getByRole('button', { name: 'Mark as reviewed' })).toBeVisible();
      await press('e');
      await expect(page.getByRole('dialog')).toHaveCount(0);
    }
    expect(git(inFolder('docs'), 'show', 'main:guide.md')).toBe('Hello');
    await expect(lines).toHaveText([/^Heldtax/]);
  });

  await test.step('the ticks that sent a message do not read as idle, and an empty inbox says so', async () => {
    await press('t');
    await expect(timeline.getByText('Told you')).toHaveCount(2);
    await expect(page.getByRole('button', { name: /^Tick 2: told you/ })).toBeVisible();
    await press('ControlOrMeta+Shift+A');
    await expect(inbox.getByRole('listbox')).toBeFocused();
    for (const key of ['Enter', 'Tab']) await press(key);
    await expect(inbox.getByRole('button', { name: 'Raise for today' })).toBeFocused();
    await call('agents.update', { agentId: (await status('tax')).id, changes: { limits: { usdPerDay: 5 } } });
    await expect(page.getByText('Nothing needs you.')).toBeVisible();
    await expect(sidebar).not.toContainText(/needs? you/i);
  });
});

test('one cause that holds several agents is one item, and a key shows a long command before it allows it', async ({
  box,
  open,
}) => {
  box.model.script = calling([bash(`${'echo line\n'.repeat(40)}touch made`)]);
  const { page, call, button, act, addAgent } = await open();
  await page.setViewportSize({ width: 1100, height: 700 });
  const inbox = page.getByRole('region', { name: 'Needs you' });
  await call('settings.set', { changes: { usdPerDay: 0 } });
  for (const name of ['one', 'two']) await addAgent({ name, tools: { default: 'ask' }, sandbox: false });
  await button(/^All agents/).click();
  await expect(inbox.getByRole('option')).toHaveText([/^Heldone.*×2$/]);
  await expect(inbox).toContainText('This also holds two.');

  await call('settings.set', { changes: { usdPerDay: null } });
  await page.getByRole('navigation').getByRole('button', { name: 'one' }).click();
  await act('Wake');
  await button(/^All agents/).click();
  await expect(inbox.locator('[data-settled=true] [data-key=a]')).toHaveText('Allow once');
  await expect(button('Allow once')).not.toBeInViewport();
  await page.keyboard.press('a');
  await expect(button('Allow once')).toBeInViewport();
  expect(await call('approvals.list')).toHaveLength(1);
  await page.keyboard.press('a');
  await expect.poll(() => existsSync(join(box.folder, 'made'))).toBe(true);
});
