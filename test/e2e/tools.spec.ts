import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import which from 'which';
import { ROOT } from '../../scripts/lib/paths.js';
import { mcpFixture } from '../support/mcp-fixtures.ts';
import { calling } from '../support/scripts.ts';
import { partsOf } from './tools-parts.ts';
import { test } from './window.ts';

const NODE = which.sync('node');
const SERVER = join(ROOT, 'test/fixtures/scope-server.mjs');
const SECRET = 'k3y-that-stays-hidden';

test('while the agent runs, a person adds a server, switches a tool off and approves a call', async ({ box, open }) => {
  box.addInbox();
  const ran = (tool) => existsSync(join(box.folder, `ran-${tool}`));
  const { page, button, tab, act, call, status, sidebar, timeline, state } = await open();
  const { dialog, editor, card, verdict, choose } = partsOf(page);
  const { id: agentId } = await call('agents.create', {
    name: 'support',
    folder: box.folder,
    prompt: 'Look.',
    triggers: [],
  });
  const rules = async () => (await call('agents.get', { agentId })).definition;
  await sidebar.getByRole('button', { name: 'support' }).click();

  await test.step('the first start shows what will run, and waits for a yes', async () => {
    await act('Start');
    await expect(dialog.getByRole('list', { name: 'What will run' })).toContainText('inbox-server');
    await button('Not now').click();
    expect(await status('support')).toMatchObject({ state: 'stopped', pid: null });
    await act('Start');
    await button('Trust and start').click();
    await tab('Tools');
    await expect(card('inbox')).toContainText('Connected · required');
    await expect(card('inbox')).toContainText('Test shows what each tool does');
  });
  const { pid } = await status('support');

  await test.step('a pasted server is tested, added and connected, and its key is never in the page', async () => {
    await button('Add server').click();
    const files = { command: NODE, args: [SERVER, box.folder], env: { SERVER_KEY: SECRET } };
    await dialog.getByLabel('Snippet', { exact: true }).fill(JSON.stringify({ mcpServers: { files } }));
    await dialog.getByRole('button', { name: 'Test' }).click();
    await expect(dialog).toContainText('Test passed: 3 tools');
    await expect(dialog.getByLabel('Keep its secrets out')).toBeChecked();
    await button('Add').click();
    await expect(card('files')).toContainText('Connected');
    await card('files').getByRole('button', { name: 'Test' }).click();
    await expect(card('files').getByRole('listitem', { name: 'files.delete' })).toContainText(
      /Leaves the file.*Destructive/,
    );
    await expect(editor).toContainText('"SERVER_KEY": "${SERVER_KEY}"');
    await expect(card('files')).toContainText(/SERVER_KEY is kept outside the folder, in .*secrets.*\.json/);
    expect(readFileSync(join(box.folder, '.mcp.json'), 'utf8')).not.toContain(SECRET);
    expect(await page.content()).not.toContain(SECRET);
  });

  await test.step('a key that the person wants in the file is written there, and covered', async () => {
    await card('files').getByRole('button', { name: 'Edit' }).click();
    await dialog.getByLabel('Variable 1 value').fill(SECRET);
    await dialog.getByLabel('Keep its secrets out').uncheck();
    await dialog.getByRole('button', { name: 'Save' }).click();
    await expect(dialog).toBeHidden();
    await expect(editor).toContainText('"SERVER_KEY": "••••••••"');
    expect(await page.content()).not.toContain(SECRET);
    await button('Show secrets').click();
    await expect(editor).toContainText(SECRET);
    await button('Hide secrets').click();
  });

  await test.step('a tool that is switched off in mid-tick does not run, and one that is approved does', async () => {
    box.model.script = calling(
      ['send', 'files_delete', 'look'].map((tool) => ({ name: `mcp__files__${tool}`, input: {} })),
    );
    await verdict('look', 'Allow').click();
    await expect(verdict('look', 'Allow')).toBeChecked();
    await act('Wake');
    await expect(state).toHaveText('Needs you');
    await verdict('files.delete', 'Off').click();
    await expect(verdict('files.delete', 'Off')).toBeChecked();
    await tab('Timeline');
    await timeline.getByRole('group', { name: 'Run send?' }).getByRole('button', { name: 'Allow once' }).click();
    await expect(timeline).toContainText('Done.');
    expect(['send', 'files.delete', 'look'].map(ran)).toEqual([true, false, true]);
    expect((await status('support')).pid).toBe(pid);
    await tab('Tools');
    await expect(card('files').getByRole('listitem', { name: 'send' })).toContainText('1 call');
  });

  await test.step('a renamed server keeps its rules, its key and its being optional', async () => {
    await choose('More for files', 'Make optional');
    await card('files').getByRole('button', { name: 'Edit' }).click();
    await expect(dialog.getByLabel('Variable 1 value')).toHaveValue('••••••••');
    await dialog.getByLabel('Name', { exact: true }).fill('disk');
    await page.keyboard.press('Enter');
    await expect(card('disk')).toContainText('Connected · optional');
    await expect(card('disk').getByRole('listitem', { name: 'send' })).toContainText('1 call');
    await expect.poll(rules).toMatchObject({ optionalServers: ['disk'], tools: { off: ['mcp__disk__files_delete'] } });
    expect(JSON.parse(readFileSync(join(box.folder, '.mcp.json'), 'utf8')).mcpServers.disk.env.SERVER_KEY).toBe(SECRET);
  });

  await test.step('a pattern is added and marked read-only, and a mistyped rule is refused', async () => {
    await page.getByRole('button', { name: /^Bash/ }).click();
    await page.getByRole('textbox', { name: 'New pattern for Bash' }).fill('git diff *');
    await page.keyboard.press('Enter');
    await page.getByRole('listitem', { name: 'Bash(git diff *)' }).getByLabel('Read-only').click();
    await expect.poll(async () => (await rules()).tools.readOnly).toEqual(['Bash(git diff *)']);
    await expect(page.getByRole('button', { name: /^Bash/ })).toContainText('Always allowed: git diff *');
    await page.getByRole('textbox', { name: 'New rule' }).fill('Bsh(ls)');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('form', { name: 'New rule' })).toContainText('Did you mean "Bash"?');
  });

  await test.step('a tool that a server adds later is flagged', async () => {
    box.write('add-tool', '');
    // Nothing announces a new tool of a resting agent's server: the core looks when it is asked.
    await expect
      .poll(() => call('scope.overview', { agentId }).then(() => card('disk').innerText()))
      .toMatch(/added_later\s+New/);
    await button('Mark as seen').click();
    await expect(card('disk').getByRole('listitem', { name: 'added_later' })).not.toContainText('New');
  });

  await test.step('a server that is added from outside runs only after a review', async () => {
    const file = JSON.parse(readFileSync(join(box.folder, '.mcp.json'), 'utf8'));
    file.mcpServers.extra = { command: NODE, args: ['-e', 'console.error("no licence"); process.exit(3)'] };
    file.mcpServers.disk.args.push('--altered');
    box.write('.mcp.json', JSON.stringify(file, null, 2));
    await expect(card('disk')).toContainText('This entry is not applied');
    await expect(card('extra')).toContainText('Waits for your review');
    await expect(card('extra').getByRole('button', { name: 'Test' })).toHaveCount(0);
    await card('extra').getByRole('button', { name: 'Review' }).click();
    await expect(dialog.getByRole('figure')).toContainText('"extra"');
    expect(await page.content()).not.toContain(SECRET);
    await button('Accept change').click();
    await expect(card('extra')).toContainText('Down');
    await card('extra').getByRole('button', { name: 'Test' }).click();
    await expect(card('extra').getByRole('status', { name: 'Test result' })).toContainText('no licence');
    await choose('More for extra', 'Switch off');
    await expect(card('extra')).toContainText('Switched off');
    await choose('More for extra', 'Remove…');
    await button('Remove').click();
    await expect(editor).not.toContainText('extra');
  });

  await test.step('Everything comes with a warning, and Keep only what it used narrows it again', async () => {
    await choose('Presets', 'Everything');
    await expect(dialog.getByRole('alert')).toContainText('any command inside its sandbox');
    await button('Allow everything').click();
    await expect(page.getByRole('status', { name: 'Scope' })).toContainText('0 ask first, 0 off');
    box.model.script = calling([{ name: 'Glob', input: { pattern: '*' } }]);
    await act('Wake');
    await expect(page.getByRole('listitem', { name: 'Glob' })).toContainText('1 call');
    await button('Keep only what it used').click();
    await button('Switch the rest off').click();
    await expect(verdict('Bash', 'Off')).toBeChecked();
    await expect(verdict('Glob', 'Allow')).toBeChecked();
  });
});

test('the raw editor keeps every other byte, holds a draft, and never overwrites a change on disk', async ({
  box,
  open,
}) => {
  // The agent is never started, since this file's server does not exist.
  const original = mcpFixture('14');
  const path = box.write('.mcp.json', original);
  const onDisk = () => readFileSync(path, 'utf8');
  box.write('.env', 'ALDER_LABEL=oak\n');
  const { page, button, tab, call, sidebar } = await open();
  const { dialog, editor, panel, card } = partsOf(page);
  for (const name of ['other', 'editor']) await call('agents.create', { name, folder: box.folder, prompt: 'Look.' });
  await sidebar.getByRole('button', { name: 'editor' }).click();
  await tab('Tools');
  const diagnostics = panel.getByRole('list', { name: 'Diagnostics' });
  const typeAfter = async (line, text) => {
    await editor.locator('.cm-line', { hasText: line }).click();
    await page.keyboard.press('End');
    await page.keyboard.insertText(text);
  };

  await test.step('a diagnostic leads to its place, and the cards follow what is typed', async () => {
    await diagnostics.getByRole('button', { name: /^Line 4, column 24: .*alder-mcp/ }).click();
    await page.keyboard.press('ArrowRight');
    await page.keyboard.insertText('my-');
    await expect(card('alder')).toContainText(/my-alder-mcp --label demo.*Not saved yet/);
    await typeAfter('"--label"', ' "${ALDER_LABEL}');
    await expect(diagnostics).toContainText('not valid JSON');
    await expect(button('Save')).toBeDisabled();
    await page.keyboard.insertText('",');
    await expect(diagnostics).toContainText('ALDER_LABEL is not set');
    await button('Use .env').click();
    await expect(diagnostics).not.toContainText('ALDER_LABEL');
    await typeAfter('"--label"', '//');
    await expect(diagnostics.locator('code').first()).toHaveText('claude');
    await page.keyboard.press('Backspace');
    await page.keyboard.press('Backspace');
  });
  const edited = original.replace('alder-mcp', 'my-alder-mcp').replace('"--label",', '"--label", "${ALDER_LABEL}",');

  await test.step('the draft outlasts other tabs and agents, and is saved with the mark and line ends it had', async () => {
    await sidebar.getByRole('button', { name: 'other' }).click();
    await tab('Tools');
    await expect(editor).toContainText('"alder-mcp"');
    await sidebar.getByRole('button', { name: 'editor' }).click();
    await tab('Tools');
    await editor.press('ControlOrMeta+s');
    await expect.poll(onDisk).toBe(edited);
    await expect(button('Discard')).toBeHidden();
  });

  await test.step('a change on disk is a conflict, and both changes can be kept', async () => {
    await typeAfter('"demo"', ', "mine"');
    const theirs = edited.replace('"mcpServers"', '"note": "theirs",\r\n    "mcpServers"');
    box.write('.mcp.json', theirs);
    // Whether the window hears of the change first or the save runs into it, nothing is written.
    await editor.press('ControlOrMeta+s');
    await button('Resolve…').click();
    await expect(dialog.getByRole('figure', { name: 'On disk' })).toContainText('"note": "theirs"');
    expect(onDisk()).toBe(theirs);
    await button('Keep both').click();
    await editor.press('ControlOrMeta+s');
    await expect.poll(onDisk).toBe(theirs.replace('"demo"', '"demo", "mine"'));
    await expect(button('Discard')).toBeHidden();
  });

  await test.step('a key that is typed in the editor leaves the file on saving, and no draft stays', async () => {
    await typeAfter('"mine"', `, "--token", "${SECRET}"`);
    await editor.press('ControlOrMeta+s');
    await expect.poll(onDisk).toContain('"--token", "${ALDER_TOKEN}"');
    await expect(button('Discard')).toBeHidden();
  });

  await test.step('another client’s file is converted', async () => {
    await editor.fill('{ "servers": { "birch": { "command": "birch-mcp" } } }');
    await button('Convert to "mcpServers"').click();
    await editor.press('ControlOrMeta+s');
    await expect.poll(() => Object.keys(JSON.parse(onDisk().slice(1)).mcpServers)).toEqual(['birch']);
  });
});
