import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { readOwnerRecord } from '../../electron/core/app/owner-record.ts';
import { converse } from '../support/transcripts.ts';
import { until } from '../support/until.ts';
import { runTickwork } from './run-tickwork.ts';
import { test } from './window.ts';

test('the first run names what is missing, and leads from a template and an earlier conversation to a tick', async ({
  box,
  open,
}) => {
  test.skip(process.platform === 'win32', 'A shell script stands in for claude.');
  const inbox = box.addInbox();
  inbox.receive('ana', 'Help');
  box.write('.env', 'REGION=eu\nTOKEN=hunter2hunter2\n');
  box.write('CLAUDE.md', 'Be kind.\n');
  const original = await converse(box, 'Our refund window is 30 days');
  const transcript = readFileSync(original.path, 'utf8');

  // A claude that is installed, updated and signed in while the window is open.
  const claude = `${box.root}/claude`;
  const install = (script) => chmodSync(box.write(claude, `#!/bin/sh\n${script}\n`), 0o755);
  box.env.TICKWORK_CLAUDE = claude;
  const { page, button, call, status, timeline } = await open();
  const checks = page.getByRole('region', { name: 'This computer' });

  await test.step('each failed check gives its remedy', async () => {
    await expect(checks.getByRole('alert')).toContainText('Correct that path');
    await expect(button('Try the demo')).toBeDisabled();
    install('echo "2.1.190 (Claude Code)"');
    await button('Check again').click();
    await expect(checks.getByRole('alert')).toContainText('Run claude update');
    install(`unset ANTHROPIC_API_KEY; exec '${box.claude}' "$@"`);
    await button('Check again').click();
    await expect(checks.getByRole('alert')).toContainText('sign in with /login');
    install(`exec '${box.claude}' "$@"`);
    await button('Check again').click();
    await expect(checks.getByRole('img', { name: 'Passed' })).toHaveCount(4);
  });

  await test.step('a chosen folder shows what it holds, and what a template lacks there', async () => {
    await button(/^Failing tests/).click();
    await page.getByLabel('Folder', { exact: true }).fill(box.folder);
    const found = page.getByRole('list', { name: 'Found in the folder' }).getByRole('listitem');
    await expect(found).toHaveText([/\.mcp\.json1 server: inbox/, /\.env2 variables/, /CLAUDE\.md1 line/]);
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('in no repository');
    await page.getByRole('radio', { name: 'Inbox' }).click();
    await expect(page.getByRole('dialog').getByRole('alert')).toHaveCount(0);
  });

  await test.step('the agent starts behind its gate, in a copy of the conversation', async () => {
    await page.getByLabel('Give them to the agent').check();
    await page.getByLabel('Start from').selectOption(original.sessionId);
    await button('Create and start').click();
    await button(/^Trust/).click();
    await expect(timeline.getByText('Done.')).toBeVisible();
    await expect(timeline).toContainText('Begins with a copy of the conversation “Our refund window is 30 days”');
    expect(box.model.requests.at(-1).text).toContain('30 days');
    expect(readFileSync(original.path, 'utf8')).toBe(transcript);
    const { definition } = await call('agents.get', { agentId: (await status('agent')).id });
    expect(definition).toMatchObject({ envFile: '.env', gate: { tool: 'mcp__inbox__list_dms' } });
  });
});

test('the demo opens from the first run, with a data folder and a model of its own', async ({ box, open }) => {
  test.skip(process.platform === 'win32', 'The demo is ended with a signal.');
  box.env.TMPDIR = box.root;
  const { button, call } = await open();
  await button('Try the demo').click();
  const dataFolder = await until(() =>
    readdirSync(box.root)
      .map((name) => `${box.root}/${name}/tickwork`)
      .find(readOwnerRecord),
  );
  const { pid } = readOwnerRecord(dataFolder);
  try {
    const ls = async () => JSON.parse(await runTickwork({ ...box.env, TICKWORK_HOME: dataFolder }, 'ls', '--json'));
    await until(async () => (await ls()).some(({ spentTodayUsd }) => spentTodayUsd > 0));
    expect(box.model.requests).toEqual([]);
    expect(await call('agents.list')).toEqual([]);
  } finally {
    process.kill(pid, 'SIGTERM');
    await until(() => !existsSync(dataFolder));
  }
});
