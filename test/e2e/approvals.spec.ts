import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { bash, calling } from '../support/scripts.ts';
import { test } from './window.ts';

const QUESTION = {
  question: 'Which plan is the refund for?',
  header: 'Plan',
  multiSelect: false,
  options: [
    { label: 'Monthly', description: 'Charged on 3 March' },
    { label: 'Yearly', description: 'Charged in January' },
  ],
};

test('a person sees an edit as a diff, saves a rule, answers a question and retries what went unanswered', async ({
  box,
  open,
}) => {
  const faq = box.write('faq.md', '# Exports\nExports are kept for 7 days.\n');
  const { page, button, timeline, act, call, status, addAgent, sidebar } = await open();
  box.model.script = calling([
    { name: 'Read', input: { file_path: faq } },
    { name: 'Edit', input: { file_path: faq, old_string: '7 days', new_string: '30 days' } },
    bash('touch twice'),
    bash('touch twice'),
    { name: 'AskUserQuestion', input: { questions: [QUESTION] } },
  ]);
  const agentId = await addAgent({ name: 'support' });
  await act('Wake');

  await test.step('an edit is a diff, and Always allow covers the next such call', async () => {
    const edit = timeline.getByRole('group', { name: 'Run Edit?' });
    await expect(edit.getByRole('figure')).toContainText(
      /-Exports are kept for 7 days\..*\+Exports are kept for 30 days\./,
    );
    await edit.getByRole('button', { name: 'Allow once' }).click();
    const command = timeline.getByRole('group', { name: 'Run Bash?' });
    // The second half of a double click, which lands on the request that has taken the first one's place.
    await command.getByRole('button', { name: 'Allow once' }).dispatchEvent('click', { detail: 2 });
    expect(await call('approvals.list')).toMatchObject([{ tool: 'Bash' }]);
    await command.getByRole('button', { name: 'Always allow' }).click();
    await expect(timeline.getByRole('group', { name: 'A question for you' })).toBeVisible();
    expect(readFileSync(faq, 'utf8')).toContain('30 days');
    expect((await call('agents.get', { agentId })).definition.tools.allow).toContain('Bash(touch twice)');
  });

  await test.step('an answer that is begun in the timeline is sent from All agents', async () => {
    await expect(button('Send answer')).toBeDisabled();
    await page.getByRole('radio', { name: 'Yearly' }).check();
    await sidebar.getByRole('button', { name: 'All agents' }).click();
    await button('Send answer').click();
    await expect.poll(() => box.model.requests.at(-1).toolResults.at(4)?.text).toContain('Yearly');
  });

  await test.step('a call that nobody answered is denied, and can be allowed afterwards', async () => {
    box.model.script = calling([bash('touch late')]);
    await call('agents.update', { agentId, changes: { limits: { approvalWait: '100ms' } } });
    await call('agents.act', { agentId, action: 'wake' });
    await page.getByRole('option', { name: /^Unanswered/ }).click();
    await expect(page.getByRole('group', { name: 'Run Bash?' })).toContainText('Nobody answered in time');
    expect(existsSync(join(box.folder, 'late'))).toBe(false);
    await button('Allow and retry').click();
    await expect.poll(() => existsSync(join(box.folder, 'late'))).toBe(true);
    await expect(button('Allow and retry')).toBeHidden();
  });

  await test.step('a night of unanswered requests is counted and folded, and the keyboard answers them', async () => {
    await expect.poll(async () => (await status('support')).state).toBe('waiting');
    const night = calling(['one', 'two', 'three'].map((file) => bash(`touch ${file}`)));
    box.model.script = (request) => (request.prompt === 'Look.' ? night : calling([bash('touch three')]))(request);
    await call('agents.act', { agentId, action: 'wake' });
    await expect(sidebar).toContainText(/1 needs you.*Needs yousupport3 requests unanswered/);
    await expect(page.getByRole('option', { name: /^Unanswered/ })).toHaveText(/touch three×3$/);
    await page.keyboard.press('ControlOrMeta+j');
    await expect(page.getByRole('alert')).toContainText('3 requests went unanswered');
    await page.keyboard.press('ControlOrMeta+Shift+J');
    const dialog = page.getByRole('dialog');
    await expect(dialog.getByRole('group', { name: 'Input' }).first()).toBeFocused();
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    await expect.poll(() => existsSync(join(box.folder, 'three'))).toBe(true);
    await button('Dismiss all unanswered').click();
    await expect(dialog).toBeHidden();
    await expect(sidebar).not.toContainText(/needs you/i);
  });
});
