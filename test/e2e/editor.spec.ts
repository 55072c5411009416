import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { commitAll, git } from '../support/git.ts';
import { bash, calling } from '../support/scripts.ts';
import { test } from './window.ts';

test('a workplace and a changed file open in the editor, and are shown in their folder', async ({ box, open }) => {
  test.skip(process.platform === 'win32', 'The editor is a shell script.');
  const file = '-a $(b).sh';
  box.model.script = calling([bash(`echo hello > './${file}'`)]);
  git(box.folder, 'init', '--initial-branch=main');
  box.write('state', 'ok');
  commitAll(box.folder);
  const log = box.write('../opened', '');
  const editor = box.write('../my editor', `#!/bin/sh\necho "$#:$1" >> '${log}'\n`);
  chmodSync(editor, 0o755);
  const { app, page, call, button, act, addAgent } = await open();
  await app.evaluate(({ shell }) => {
    shell.showItemInFolder = (path) => (globalThis.shown = path);
  });
  const agentId = await addAgent({ name: 'docs', worktree: true, tools: { default: 'allow' }, sandbox: false });
  await act('Wake');
  await call('settings.set', { changes: { editor: 'no-such-editor' } });
  await button(/^All agents/).click();
  await expect(page.getByRole('option')).toHaveText([/^Changesdocs/]);
  await button('Open in editor').click();
  await expect(page.getByText('The editor no-such-editor was not found.')).toBeVisible();

  await call('settings.set', { changes: { editor } });
  const worktree = await call('folder.locate', { agentId });
  expect(worktree).not.toBe(box.folder);
  const opened = () => readFileSync(log, 'utf8');
  await button('Open in editor').click();
  await expect.poll(opened).toBe(`1:${worktree}\n`);
  await button('Open the diff').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Show in folder' }).click();
  await expect.poll(() => app.evaluate(() => globalThis.shown)).toBe(join(worktree, file));
  await page.keyboard.press('o');
  await expect.poll(opened).toContain(`1:${join(worktree, file)}\n`);
  await expect(call('folder.locate', { agentId, path: '../other' })).rejects.toThrow('outside');
  await expect(call('folder.locate', { agentId, path: 'gone' })).rejects.toThrow('no longer there');
});
