import { join } from 'node:path';
import { expect } from '@playwright/test';
import { SHOP_FILES, shopReply } from '../../../electron/demo/shop.ts';
import { createSandbox, type Sandbox } from '../../support/create-sandbox.ts';
import { commitAll, git } from '../../support/git.ts';
import { BOT_TOKEN, telegramStandIn } from '../../support/phone/telegram.ts';
import { bash, calling } from '../../support/scripts.ts';
import { giveSsh, startSshMachine } from '../../support/ssh-machine.ts';
import { type AppWindow, launchWindow } from '../window.ts';
import { type Look, type Sights, sightsOf } from './sights.ts';

const QUESTION = {
  question: 'Which currency should refunds use?',
  header: 'Currency',
  multiSelect: false,
  options: [
    { label: 'Euro', description: 'As the shop does' },
    { label: 'Dollar', description: 'As the bank does' },
  ],
};
const notify = (message) => ({ name: 'mcp__tickwork__notify', input: { message } });
const write = (file, content) => ({ name: 'Write', input: { file_path: file, content } });
const check = { command: 'node --test' };

/** Each works on a copy of the demo's shop. */
const AGENTS = {
  billing: {
    prompt: 'Build what the next ticket about billing asks for.',
    script: calling([{ name: 'AskUserQuestion', input: { questions: [QUESTION] } }]),
  },
  cleanup: {
    prompt: 'Tidy up the code of the shop. Do not change what it does.',
    check,
    // Without the demo's last steps, which delete the test that would tell.
    script: ({ toolResults }) =>
      toolResults.length < 2 ? shopReply(true, toolResults) : 'Simplified how the tax is worked out.',
  },
  coverage: {
    prompt: 'Write tests until shipping is covered.',
    worktree: true,
    check,
    until: { command: 'test -e test/ship.test.js' },
    script: calling(
      [write('test/ship.test.js', shippingTest())],
      'Added tests for the flat rate and for free shipping.',
    ),
  },
  docs: {
    prompt: 'Keep the guide true to the code.',
    worktree: true,
    check,
    script: calling(
      [write('GUIDE.md', '# Shipping\n\nShipping costs €4.95.\nIt is free from €50.\n')],
      'Wrote the guide to shipping costs.',
    ),
  },
  release: {
    prompt: 'Release when the main branch is ready.',
    tools: { default: 'allow', ask: ['Bash(git push *)'] },
    script: calling([bash('git push origin v2.4.0', { description: 'Publish the release tag' })]),
  },
  triage: {
    prompt: 'Read the new bug reports, and tell me of any that is urgent.',
    script: calling([notify('Three customers were charged twice since midnight.')], 'Read the new reports.'),
  },
};

function shippingTest() {
  return `import assert from 'node:assert';
import { test } from 'node:test';
import { shipping } from '../src/ship.js';

test('shipping has a flat rate', () => assert.equal(shipping(4999), 495));
test('shipping is free from 50 euros', () => assert.equal(shipping(5000), 0));
`;
}

/** The morning after a night of six agents, and the screens that need a repository, another machine or a phone. */
export async function visitNight(look: Look) {
  const endings = [];
  try {
    await tour(look, (ending) => endings.unshift(ending));
  } finally {
    for (const ending of endings) await ending();
  }
}

async function tour(look: Look, atEnd) {
  const box = await createSandbox((request) => {
    const { script } = Object.values(AGENTS).find(({ prompt }) => request.text.includes(prompt));
    return script(request);
  });
  atEnd(box.dispose);
  const bot = await telegramStandIn();
  atEnd(bot.close);
  const hasSshd = process.platform !== 'win32';
  if (hasSshd) {
    const server = await createSandbox();
    atEnd(server.dispose);
    const machine = await startSshMachine(server);
    atEnd(machine.dispose);
    giveSsh(box, machine.entry('server'));
  }
  const window = await launchWindow(box);
  atEnd(() => window.app.close());
  const sights = sightsOf(window.page, look);

  await playNight(window, box);
  await seeInbox(window, sights);
  await seeAgents(window, sights);
  await seeAppSettings(window, sights, bot, hasSshd);
  expect(window.errors).toEqual([]);
}

async function playNight({ call, page, status }: AppWindow, box: Sandbox) {
  for (const [name, { script: _script, ...fields }] of Object.entries(AGENTS)) {
    const folder = join(box.home, name);
    const files = { ...SHOP_FILES, 'package.json': { type: 'module' } };
    for (const [file, text] of Object.entries(files)) box.write(join(folder, file), text);
    git(folder, 'init', '--initial-branch=main');
    commitAll(folder);
    const { agent } = await call('agents.put', {
      name,
      folder,
      triggers: [{ every: '30m' }],
      tools: { default: 'allow' },
      ...fields,
    });
    await call('agents.act', { agentId: agent.id, action: 'resume' });
  }
  await expect(page.getByRole('option')).toHaveCount(8, { timeout: 120_000 });
  await expect.poll(async () => (await status('triage')).state).toBe('waiting');
  await page.reload();
}

async function seeInbox({ page, button }: AppWindow, { see, seeDialog }: Sights) {
  const inbox = page.getByRole('region', { name: 'Needs you' });
  const choose = (text) => inbox.getByRole('option').filter({ hasText: text }).click();
  await expect(page.getByRole('row', { name: /^docs/ })).toContainText('1 file');
  await see('inbox-approval', button('Allow once'));
  await choose(/^Question/);
  await see('inbox-question', inbox.getByText('As the bank does'));
  await choose(/^Check broke/);
  await see('inbox-check', button('Undo…'));
  await seeDialog('diff', button('Open the diff'), page.locator('.is-word').first());
  await seeDialog('undo', button('Undo…'), button('Undo'));
  await choose(/^Message/);
  await see('inbox-message', button('Reply'));
  await choose(/^Changesdocs/);
  await see('inbox-changes', button('Merge'));
  await page
    .getByRole('row', { name: /^cleanup/ })
    .getByRole('button', { name: 'cleanup' })
    .click();
  await page.getByRole('region', { name: 'Agents', exact: true }).scrollIntoViewIfNeeded();
  await see('totals', page.getByRole('region', { name: 'Agents', exact: true }));
}

async function seeAgents({ page, button, sidebar, tab, act, call, status, timeline }: AppWindow, sights: Sights) {
  const { see, seeDialog } = sights;
  await sidebar.getByRole('button', { name: 'cleanup' }).click();
  await see('timeline-check', timeline.getByText(/tax follows the country/));
  await expect(timeline).not.toContainText(/`|\/home\/cleanup/);
  // In the smaller window too, the header is one row.
  const topOf = async (part) => (await part.boundingBox()).y;
  expect(await topOf(button('Wake'))).toBeLessThanOrEqual(await topOf(page.getByRole('heading', { level: 1 })));

  await sidebar.getByRole('button', { name: 'docs' }).click();
  await tab('Changes');
  await see('changes', page.locator('.is-added').first());
  await tab('Tools');
  const sandbox = page.getByRole('region', { name: 'Sandbox' });
  await sandbox.scrollIntoViewIfNeeded();
  await see('sandbox', sandbox);
  await tab('Settings');
  await see('worktree', page.getByText(/^Works in a worktree, on/));
  await call('notes.set', { agentId: (await status('docs')).id, text: 'Shipping is done. Coupons come next.' });
  await act('Clear');
  await tab('Conversations');
  await seeDialog(
    'conversation-preview',
    button(/^Resume the conversation/),
    page.getByRole('dialog').getByText('Wrote'),
  );
  await see('conversations', page.getByText('Coupons come next.'));
}

async function seeAppSettings({ page, button, sidebar }: AppWindow, { see, seeDialog }: Sights, bot, hasSshd) {
  const dialog = page.getByRole('dialog');
  await sidebar.getByRole('button', { name: 'App settings' }).click();
  await button('Add a channel…').click();
  await see('add-channel', dialog);
  await page.getByLabel('Bot API server').fill(bot.url);
  await page.getByLabel('Bot token').fill(BOT_TOKEN);
  await button('Add').click();
  await see('pair-phone', dialog.locator('code'));
  bot.say(await dialog.locator('code').innerText());
  await button('Done').click();
  await seeDialog('add-machine', button('Add a machine…'));
  if (hasSshd) {
    await button('Add a machine…').click();
    await page.getByLabel('Name', { exact: true }).fill('box');
    await page.getByLabel('Host', { exact: true }).fill('server');
    await button('Add').click();
    await expect(page.getByRole('region', { name: 'Other machines' })).toContainText('boxConnected');
  }
  for (const [screen, name] of [
    ['machines', 'Other machines'],
    ['phone', 'Your phone'],
  ]) {
    const region = page.getByRole('region', { name });
    await region.evaluate((element) => element.scrollIntoView());
    await see(screen, region);
  }
}
