import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { bash, calling } from '../support/scripts.ts';
import { spyOnDesktop } from './desktop-spies.ts';
import { test } from './window.ts';

const TASK_CALLS = [
  { name: 'TaskCreate', input: { subject: 'Find the cause', description: 'Look.' } },
  { name: 'TaskCreate', input: { subject: 'Fix it', description: 'Edit.' } },
  bash('echo needle-output'),
  { name: 'TaskUpdate', input: { taskId: '1', status: 'completed' } },
  { name: 'TaskUpdate', input: { taskId: '2', status: 'in_progress' } },
];

test('a history is unfolded, filtered, reached by date and by search, copied and exported', async ({ box, open }) => {
  const { app, page, button, timeline, sidebar, act, call, addAgent } = await open();
  const desktop = await spyOnDesktop(app);
  const agentId = await addAgent({ name: 'fixer', tools: { allow: ['Bash', 'Glob'] } });
  const ticks = () => call('ticks.list', { agentId });
  const heads = timeline.locator('[data-row=head]');
  async function runTick(script) {
    box.model.script = script;
    const before = (await ticks()).length;
    await act('Wake');
    await expect.poll(async () => (await ticks()).length).toBe(before + 1);
  }

  await test.step('a task list ticks off, and asks nobody', async () => {
    await runTick(calling(TASK_CALLS));
    const lists = timeline.getByRole('list', { name: 'Tasks' });
    await expect(lists).toHaveText(['Find the causeFix it', 'Find the causeFix it']);
    await expect(lists.first().getByRole('img', { name: 'To do' })).toHaveCount(2);
    await expect(lists.last().getByRole('listitem').first().getByRole('img')).toHaveAccessibleName('Done');
    await expect(lists.last().getByRole('img').last()).toHaveAccessibleName('In progress');
    await expect(timeline).toContainText('1 of 2 done');
  });

  await test.step('a quiet stretch opens to its ticks', async () => {
    await call('agents.update', { agentId, changes: { triggers: [{ every: '100ms' }], gate: { command: 'false' } } });
    await expect.poll(async () => (await ticks()).length).toBeGreaterThan(3);
    await act('Pause');
    await call('agents.update', { agentId, changes: { triggers: [], gate: null } });
    await runTick(() => 'Nothing to do.');
    const quiet = (await ticks()).filter(({ outcome }) => outcome === 'skipped').length;
    await timeline.getByRole('button', { name: `${quiet} quiet ticks` }).click();
    await expect(timeline.locator('[data-row=quiet] time')).toHaveCount(quiet);
  });

  await test.step('a filter keeps the ticks that pass, and takes in a new one', async () => {
    await button('Filter').click();
    await page.getByRole('combobox', { name: 'Outcome' }).selectOption('Idle');
    await expect(heads).toHaveText([/^Idle/]);
    await page.getByRole('combobox', { name: 'Tool' }).selectOption('Bash');
    await expect(page.getByText('No tick passes this filter')).toBeVisible();
    await page.getByRole('combobox', { name: 'Outcome' }).selectOption('Any outcome');
    await expect(heads).toHaveText([/Tick 1 ·/]);
    await runTick(() => 'Still nothing.');
    await runTick(calling([bash('true')]));
    await expect(heads).toHaveText([/Tick 1 ·/, /^Acted/]);
    await button('Show all').click();
    await expect(timeline).toContainText('Still nothing.');
  });

  await test.step('a tick is copied and exported, and so is a range', async () => {
    await button(/^Tick 1: worked/).click();
    await button('Copy or export tick 1').click();
    await page.getByRole('menuitem', { name: 'Copy as Markdown' }).click();
    await expect(page.getByText('Copied as Markdown')).toBeVisible();
    await page.getByRole('textbox', { name: 'Message' }).focus();
    await page.keyboard.press('ControlOrMeta+v');
    await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue(
      /^## Tick 1: worked[^]*```\nneedle-output\n```/,
    );
    const copied = await page.getByRole('textbox', { name: 'Message' }).inputValue();
    await page.getByRole('textbox', { name: 'Message' }).clear();

    await desktop.willPick(`${box.root}/tick.md`, `${box.root}/range.jsonl`);
    await button('Copy or export tick 1').click();
    await page.getByRole('menuitem', { name: 'Export as Markdown…' }).click();
    await expect(page.getByText(/Exported to .*tick\.md/)).toBeVisible();
    expect(readFileSync(`${box.root}/tick.md`, 'utf8')).toBe(copied);

    await button('Export the timeline').click();
    await page.getByLabel('From', { exact: true }).fill('2020-01-01T00:00');
    await page.getByLabel('Format').selectOption('jsonl');
    await button('Export…').click();
    await expect(page.getByText(/Exported to .*range\.jsonl/)).toBeVisible();
    const lines = readFileSync(`${box.root}/range.jsonl`, 'utf8').trimEnd().split('\n').map(JSON.parse);
    expect(lines.filter(({ kind }) => kind === 'tick').map(({ entryId }) => entryId)).toEqual(
      (await ticks()).map(({ id }) => id),
    );
  });

  const globs = Array.from({ length: 110 }, (_, index) => ({ name: 'Glob', input: { pattern: `pattern-${index}-*` } }));
  const firstGlob = timeline.getByRole('button', { name: 'Glob pattern-0-*' });
  await test.step('a long tick brings its earlier steps when asked', async () => {
    await runTick(({ toolResults }) => (toolResults.length === 0 ? { toolCalls: globs } : 'Looked everywhere.'));
    await page.reload();
    await button(/^Tick \d+: idle/)
      .first()
      .click();
    await button('Show earlier steps').click();
    await expect(button('Show earlier steps')).toHaveCount(0);
    await expect(firstGlob).toBeAttached();
  });

  await test.step('a date leads to the first tick from then on', async () => {
    for (const [moment, shown] of [
      ['2999-01-01T00:00', 'Looked everywhere.'],
      ['2020-01-01T00:00', /^Tick 1 ·/],
    ]) {
      await button('Jump to a date').click();
      await page.getByLabel('Date and time').fill(moment);
      await button('Jump').click();
      await expect(timeline.getByText(shown)).toBeInViewport();
    }
  });

  await test.step('a search hit opens at its own row, though it is early in a long tick that is folded', async () => {
    await page.getByRole('radio', { name: 'Outcomes' }).click();
    await sidebar.getByRole('button', { name: 'Search' }).click();
    await page.getByRole('textbox', { name: 'Search the history' }).fill('pattern-0- glob');
    await page.keyboard.press('Enter');
    await expect(firstGlob).toBeInViewport();
    await expect(firstGlob).toHaveAttribute('aria-expanded', 'true');
  });
});
