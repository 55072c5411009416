import { join } from 'node:path';
import { expect } from '@playwright/test';
import { calling } from '../support/scripts.ts';
import { runTickwork } from './run-tickwork.ts';
import { test } from './window.ts';

const SUMMARY = 'Answered 退款 in docs/faq (v2).md with "<b>bold</b>"';

test('work done while the window was closed is reported, can be searched, and adds up under Spending', async ({
  box,
  open,
}) => {
  const tickwork = (...args) => runTickwork(box.env, ...args);
  const faq = join(box.folder, 'faq.md');
  const work = calling(
    [
      { name: 'Read', input: { file_path: join(box.root, 'outside.txt') } },
      { name: 'Write', input: { file_path: faq, content: 'Thirty days' } },
    ],
    SUMMARY,
  );
  box.model.script = (request) =>
    request.prompts.length === 1 ? work(request) : `Nothing new.\n\n${'More.\n\n'.repeat(9)}`;
  const file = box.write('../support.json', {
    name: 'support',
    folder: box.folder,
    prompt: 'Look.',
    triggers: [{ every: '100ms' }],
    tools: { allow: ['Write'], off: ['Read'] },
  });
  await tickwork('run', file, '--ticks', '12');
  const { page, button, sidebar, timeline, call, status } = await open();
  const away = page.getByRole('region', { name: 'While you were away' });

  await test.step('the report tells what was done, changed and denied, as the command line does', async () => {
    await away.getByRole('button', { name: 'support' }).click();
    await expect(away).toContainText('1 worked · 11 idle');
    await expect(away.getByRole('group', { name: 'Did' })).toContainText(`${SUMMARY}Tick 1`);
    await expect(away.getByRole('group', { name: 'Denied' })).toContainText('Read, by');
    const printed = await tickwork('report');
    for (const words of ['1 worked · 11 idle', SUMMARY, 'faq.md  [tick 1', 'Read, by'])
      expect(printed).toContain(words);
    const { agents } = JSON.parse(await tickwork('report', '--since', '1h', '--json'));
    expect(agents).toMatchObject([{ name: 'support', ticks: { worked: 1 }, files: [{ tick: 1, text: 'faq.md' }] }]);
    await expect(tickwork('report', '--since', 'soon')).rejects.toMatchObject({ code: 2 });

    await away.getByRole('button', { name: /^faq\.md/ }).click();
    await expect(timeline.getByText('Answered 退款')).toBeInViewport();
    await sidebar.getByRole('button', { name: 'All agents' }).click();
    await button('Dismiss the report').click();
    await expect(away).toHaveCount(0);
    expect(await tickwork('report')).toContain('Nothing to report');
  });

  await test.step('search finds text as it is typed, and opens at the hit', async () => {
    await sidebar.getByRole('button', { name: 'Search' }).click();
    const field = page.getByRole('textbox', { name: 'Search the history' });
    await expect(field).toBeFocused();
    const marks = page.getByRole('list', { name: 'Results' }).locator('mark');
    for (const text of ['docs/faq (v2).md', '"<b>bold</b>"', '退款']) {
      await field.fill(text);
      await expect(marks).toHaveText([text]);
    }
    await field.fill('no such words');
    await expect(page.getByText('Nothing found')).toBeVisible();
    await field.fill('answered 退款');
    await expect(marks).toHaveText(['Answered 退款']);
    await field.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(timeline.getByText('Answered 退款')).toBeInViewport();
  });

  await test.step('the spending screen sets the ledger against the limit', async () => {
    const { id, spentTodayUsd } = await status('support');
    const ticks = await call('ticks.list', { agentId: id });
    const usd = ticks.reduce((sum, { costUsd }) => sum + costUsd, 0);
    await call('agents.update', { agentId: id, changes: { limits: { usdPerDay: 2 * usd } } });
    await sidebar.getByRole('button', { name: 'Spending' }).click();
    await expect(page.getByRole('region', { name: 'Cost by hour' })).toContainText('estimate');
    await page.getByRole('radio', { name: 'Week' }).click();
    const row = page.getByRole('row', { name: 'support' });
    await expect(row.getByRole('cell')).toHaveText([`$${usd.toFixed(2)}`, /\d/, '1', '11', '0', '0', '0', /Today/]);
    await expect(row.getByRole('meter')).toHaveAttribute(
      'aria-valuenow',
      String(Math.round((50 * spentTodayUsd) / usd)),
    );
    await expect(page.getByRole('region', { name: 'Cost by day' })).toContainText('daily limit');
    await expect(page.getByRole('region', { name: 'Outcomes' }).getByRole('img', { name: /Acted 1/ })).toBeVisible();
    await expect(page.getByRole('region', { name: 'Tokens' })).toContainText('Output');
  });

  await test.step('a window that comes back on another screen points to the report', async () => {
    const { id: agentId } = await status('support');
    await call('agents.update', { agentId, changes: { triggers: [] } });
    await call('report.dismiss');
    for (const action of ['resume', 'wake']) await call('agents.act', { agentId, action });
    await expect.poll(async () => (await call('ticks.list', { agentId })).length).toBeGreaterThan(12);
    await page.reload();
    await button('While you were away').click();
    await away.getByRole('button', { name: 'support' }).click();
    await expect(away).toContainText('idle');
  });
});
