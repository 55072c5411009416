import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { commitAll, git } from '../support/git.ts';
import { calling } from '../support/scripts.ts';
import { test } from './window.ts';

test('a person has the agent resolve a conflict, squashes its work and updates its worktree', async ({ box, open }) => {
  const commit = (file, text) => {
    box.write(file, text);
    commitAll(box.folder);
  };
  git(box.folder, 'init', '--initial-branch=main');
  commit('notes.md', 'old\n');
  box.model.script = calling([{ name: 'Bash', input: { command: 'echo both > notes.md' } }], 'Kept both.');
  const { page, button, tab, call, addAgent, state } = await open();
  const agentId = await addAgent({ name: 'fixer', worktree: true, tools: { default: 'allow' } });
  await expect(state).toContainText(/waiting/i);
  const { worktree } = await call('triggers.status', { agentId });
  for (const file of ['notes.md', 'new.md']) writeFileSync(join(worktree.path, file), 'agent\n');
  commit('notes.md', 'user\n');

  await tab('Changes');
  const panel = page.getByRole('region', { name: 'Merge' });
  await expect(panel).toContainText('0 commits ahead, 1 behind, 2 uncommitted files');
  await expect(panel.getByRole('alert')).toContainText('notes.md');
  await expect(button('Merge')).toBeDisabled();
  await button('Ask the agent to resolve').click();
  await tab('Changes');
  await button('Squash and merge').click();
  await expect(panel).toContainText('Nothing to merge into main');
  expect(git(box.folder, 'show', 'main:notes.md')).toBe('both');
  expect(git(box.folder, 'rev-list', '--count', 'main')).toBe('3');

  commit('later.md', 'later');
  await page.evaluate(() => window.dispatchEvent(new Event('focus')));
  await button('Update from my branch').click();
  await expect(panel).toContainText('0 commits ahead, 0 behind');
  expect(readFileSync(join(worktree.path, 'later.md'), 'utf8')).toBe('later');
});
