import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { backupAgent, type DemoFolders, queueAgent, supportAgent } from '../../../electron/demo/demo-agents.ts';
import { receiveNextMessage } from '../../../electron/demo/demo-arrivals.ts';
import { setDemoStage } from '../../../electron/demo/demo-stage.ts';
import { inboxServerEntry } from '../../../electron/demo/inbox.ts';
import { findRuntime } from '../../../scripts/lib/runtime.js';
import { type AppWindow, launchWindow } from '../window.ts';
import { type Look, type Sights, sightsOf } from './sights.ts';

/** From the first run to the demo's agents at work. */
export async function visitDemo(look: Look) {
  const stage = await setDemoStage({});
  if (!stage.ok) throw new Error(stage.problem.cause);
  const { env, folders, close } = stage.value;
  // The demo gives its server the runtime that it is on itself, and that is not Electron here.
  const mcpServers = { inbox: inboxServerEntry(folders.inbox, findRuntime().executable) };
  writeFileSync(join(folders.support, '.mcp.json'), JSON.stringify({ mcpServers }, null, 2));
  const window = await launchWindow({ env, folder: folders.support });
  try {
    await tour(window, folders, sightsOf(window.page, look));
    expect(window.errors).toEqual([]);
  } finally {
    await window.app.close();
    await close();
  }
}

async function tour(window: AppWindow, folders: DemoFolders, { see, seeDialog }: Sights) {
  const { page, button, sidebar, timeline, tab } = window;
  const go = (name) => sidebar.getByRole('button', { name }).click();
  const main = page.getByRole('main');

  await see('first-run', main.getByText(/2\.1\.\d+/));
  await seeDialog('new-agent', button('New agent'), page.getByText('What it may do'));
  await playDemo(window, folders);

  await page.reload();
  await button('Dismiss the report').click();
  await expect(main).toContainText(/\d MB|\d GB/);
  await see('all-agents', button('Allow once'));
  await go('Spending');
  await see('spending', page.getByRole('row', { name: 'support-inbox' }));
  await go('Search');
  await page.getByRole('textbox', { name: 'Search the history' }).fill('password');
  await see('search', page.getByRole('list', { name: 'Results' }).locator('mark').first());
  await go('App settings');
  await see('app-settings', main.getByText(/2\.1\.\d+/));

  await go('support-inbox');
  await expect(main).toContainText(/\d MB/);
  await see('timeline', button('Allow once'));
  await seeDialog('palette', button(/^Commands/));
  await seeDialog('prompt-compare', button(/^v1/));
  await button('Preview').click();
  await see('prompt-preview', page.getByRole('group', { name: 'Tick prompt' }));
  const { definition } = await window.call('agents.get', { agentId: (await window.status('support-inbox')).id });
  await window.prompt.fill(definition.prompt.replace('The Help Desk', 'Sam at Support'));
  await button('Try…').click();
  await button('Try the draft').click();
  await expect(button('Make this draft live')).toBeEnabled({ timeout: 60_000 });
  await see('trial', page.getByRole('table', { name: 'Ticks by prompts' }));
  await seeDialog(
    'trial-run',
    button(/^Open tick \d+: Draft$/).first(),
    page.getByText('Stand-in answer', { exact: true }),
  );
  await button('Discard the draft').click();
  await button('Back to the timeline').click();
  await seeDialog('prompt-file', button('Keep the prompt in a file'));
  await seeDialog('jump-to-date', button('Jump to a date'));
  await seeDialog('export', button('Export the timeline'));
  await tab('Tools');
  await see('tools', main.getByText('send_dm').first());
  await seeDialog('add-server', button('Add server'));
  await tab('Triggers');
  await see('triggers', main.getByText('list_dms').first());
  await tab('Conversations');
  await expect(main.getByRole('table')).toContainText('Replied to 1 message. customer-101:');
  await tab('Raw log');
  await see('raw-log', main.locator('.xterm-rows').getByText('type').first());
  await tab('Settings');
  await see('agent-settings', page.getByLabel('Env file'));
  await seeDialog('requests', button('Answer'), page.getByRole('dialog').getByRole('button', { name: 'Allow once' }));

  await go('sales-reports');
  await page.getByRole('radio', { name: 'Everything' }).click();
  await see('timeline-everything', timeline.getByRole('table').last());
  await page.getByRole('radio', { name: 'Outcomes' }).click();
  await button('Filter').click();
  await window.prompt.fill('For each CSV file in queue/, use Bash to add it up.');
  await expect(timeline.getByText('Tick 3')).toBeVisible();
  await see('timeline-outcomes', page.getByText('Bash is off'));

  await button('Take over').click();
  await see('take-over', main.locator('.xterm-rows').getByText('Claude Code').first());
  await button('Hand back').first().click();

  writeFileSync(join(folders.disk, '.mcp.json'), JSON.stringify({ mcpServers: { disks: { command: 'disks-mcp' } } }));
  await go('backup-check');
  await tab('Tools');
  await seeDialog('trust', button(/^Review/).first());
}

/** The demo's own agents and arrivals, without its pauses, up to the message that makes an agent ask. */
async function playDemo({ call, status }: AppWindow, folders: DemoFolders) {
  const definitions = [supportAgent(folders, '100ms'), queueAgent(folders), backupAgent(folders)];
  const ids = [];
  for (const definition of definitions) ids.push((await call('agents.put', definition)).agent.id);
  const [support, sales, backup] = ids;
  const count = async (agentId, wanted) =>
    (await call('ticks.list', { agentId })).filter(({ outcome }) => outcome === wanted).length;
  async function oneMore(agentId, outcome, cause = () => undefined) {
    const before = await count(agentId, outcome);
    await cause();
    await expect.poll(() => count(agentId, outcome), { intervals: [100] }).toBeGreaterThan(before);
  }

  for (const agentId of ids) await call('agents.act', { agentId, action: 'resume' });
  await oneMore(support, 'skipped');
  for (const round of [1, 2, 3]) {
    if (round === 3) {
      await call('prompt.set', { agentId: support, prompt: `${definitions[0].prompt}\n\nSign as The Help Desk.` });
    }
    await oneMore(support, 'worked', () => receiveNextMessage(folders.inbox));
    await oneMore(sales, 'worked', () =>
      writeFileSync(join(folders.queue, `queue/sales-${round}.csv`), `region,amount\nnorth,${round * 310}\nwest,275\n`),
    );
    appendFileSync(join(folders.disk, 'backup.log'), `backup ${round} ok\n`);
    await oneMore(backup, 'idle', () => call('agents.act', { agentId: backup, action: 'wake' }));
    await expect.poll(() => count(support, 'skipped'), { intervals: [100] }).toBeGreaterThan(round * 22);
  }
  receiveNextMessage(folders.inbox);
  await expect.poll(async () => (await status('support-inbox')).state).toBe('needs-you');
  await call('agents.update', { agentId: support, changes: { triggers: supportAgent(folders, '5s').triggers } });
}
