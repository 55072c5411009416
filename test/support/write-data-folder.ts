// `node scripts/node.js test/support/write-data-folder.ts` stores a database and its snapshots among the fixtures,
// with what the API says of them. Run it once for each released format, and never replace an earlier one.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { createCore, DATABASE_FILE } from '../../electron/core/app/create-core.ts';
import { REAPER_SCRIPT } from '../../electron/core/app/supervise-data-folder.ts';
import { openDatabase } from '../../electron/core/store/database.ts';
import { MIGRATIONS } from '../../electron/core/store/migrations.ts';
import { indexStep } from '../../electron/core/store/search/index-step.ts';
import { createSandbox } from './create-sandbox.ts';
import { bash, calling } from './scripts.ts';
import { testClient } from './supervisor.ts';
import { trialsOf } from './trials.ts';
import { until } from './until.ts';

const box = await createSandbox();
mkdirSync(box.dataFolder);
const options = {
  dataFolder: box.dataFolder,
  env: box.env,
  reaperScript: REAPER_SCRIPT,
  attended: false,
  askLoginShell: false,
};

const core = (await createCore({ ...options, supervise: true })).value;
await makeHistory(testClient(core.connect(), box));
await core.close();
const stored = openDatabase(join(box.dataFolder, DATABASE_FILE)).value;
while (indexStep(stored));
stored.close();
const database = readFileSync(join(box.dataFolder, DATABASE_FILE));
const tar = ['-czf', '-', '--owner=0', '--group=0', '--numeric-owner', 'snapshots'];
const { stdout: snapshots } = await execa('tar', tar, {
  cwd: box.dataFolder,
  encoding: 'buffer',
  stripFinalNewline: false,
});

const reader = (await createCore({ ...options, supervise: false })).value;
const answers = await ask(testClient(reader.connect(), box));
await reader.close();
await box.dispose();

const folder = join(import.meta.dirname, '../fixtures/data-folders', `format-${MIGRATIONS.length}`);
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, `${DATABASE_FILE}.gz`), gzipSync(database), { flag: 'wx' });
writeFileSync(join(folder, 'snapshots.tar.gz'), snapshots, { flag: 'wx' });
writeFileSync(join(folder, 'answers.json'), `${JSON.stringify(answers, null, 1)}\n`, { flag: 'wx' });

async function makeHistory(app) {
  await app.call('settings.set', { changes: { usdPerDay: 25, keepDays: null } });
  const tools = { default: 'ask', allow: ['Write'] };
  const triggers = [{ webhook: true }, { watch: ['queue/**'] }];
  const agent = await app.add({ name: 'café', tools, limits: { approvalWait: 0 }, triggers });
  const script = join(import.meta.dirname, '../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
  const text = JSON.stringify({ mcpServers: { files: { command: 'node', args: ['../files.js', '.'] } } });
  // Outside the folder, so that no snapshot holds this checkout's path.
  writeFileSync(join(box.root, 'files.js'), `import(${JSON.stringify(pathToFileURL(script))});`);
  await app.call('mcp.save', { agentId: agent.id, text, base: null });
  await agent.act('resume');
  const write = { name: 'Write', input: { file_path: join(box.folder, 'faq.md'), content: 'Exports are kept.\n' } };
  const notes = { name: 'mcp__tickwork__save_notes', input: { notes: 'Ticket 7 is open.' } };
  const notify = { name: 'mcp__tickwork__notify', input: { message: 'Ticket 7 needs a refund.' } };
  box.model.script = calling([write, notes, notify], { thinking: 'All there.', text: 'Wrote the FAQ. 完成' });
  await agent.tick();
  await app.call('changes.undo', { agentId: agent.id });
  await app.call('changes.redo', { agentId: agent.id });
  await agent.act('clear');
  await agent.update({ prompt: 'Tidy up.' });
  box.model.script = calling([bash('rm faq.md')]);
  const { id: tickId } = await agent.tick();
  await agent.act('pause');
  await app.call('pins.set', { agentId: agent.id, tickId, isPinned: true });
  const edit = { name: 'Write', input: { file_path: 'draft.md', content: 'A draft.\n' } };
  await trialsOf({ box, app }, agent.id).run([edit]);
  const { url, token } = await app.call('webhook.get', { agentId: agent.id });
  await fetch(url, { method: 'POST', body: '{"number":418}', headers: { authorization: `Bearer ${token}` } });

  const gated = await app.start({
    name: 'gated',
    folder: box.home,
    triggers: [{ every: '100ms' }],
    gate: { command: 'exit 1' },
  });
  await until(async () => (await gated.ticks()).length >= 3);
  await gated.act('stop');
  await app.call('report.dismiss', {});
}

async function ask(app) {
  const ofAgent = [
    'agents.get',
    'prompt.versions',
    'conversations.list',
    'timeline.page',
    'ticks.list',
    'notes.get',
    'queue.list',
    'timeline.tools',
    'timeline.strip',
    'trials.list',
  ];
  const questions = [
    ['settings.get', {}],
    ['approvals.list', {}],
    ['search.page', { text: 'faq.md' }],
    ['search.page', { text: 'wrote the faq. 完成', agentId: 1 }],
    ['search.page', { text: 'cleared' }],
    ['trials.get', { agentId: 1, trialId: 1 }],
    ['report.read', { since: 0 }],
    ['spending.totals', { edges: [0, Date.now()] }],
    ...[1, 2].flatMap((agentId) => ofAgent.map((method) => [method, { agentId }])),
  ];
  const answered = await Promise.all(
    questions.map(async ([method, params]) => ({ method, params, answer: await app.call(method, params) })),
  );
  const statuses = (await app.call('agents.list', {})).map(({ id, want, sessionId }) => ({ id, want, sessionId }));
  return [...answered, { method: 'agents.list', params: {}, answer: statuses }];
}
