import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { confined, linuxTest as test, localServer } from '../../support/confined.ts';
import { commitAll, git } from '../../support/git.ts';
import { DRAFT, trialsOf, workingFolderOf, write } from '../../support/trials.ts';
import { until } from '../../support/until.ts';

const read = (path) => ({ name: 'Read', input: { file_path: path } });

test('a run starts from the files and the point of the conversation that its tick had, even after a compaction', async () => {
  const { box, app, start } = await confined();
  const file = box.write('count.txt', 'one\n');
  mkdirSync(join(box.folder, 'empty'));
  const agent = await start({ clear: 'never', prompt: 'First.' });
  await agent.run(read(file));
  await agent.update({ prompt: 'Second.' });
  const { tick } = await agent.run('echo two > count.txt; rmdir empty');
  box.model.script = () => 'A summary.';
  await app.call('conversations.compact', { agentId: agent.id });
  await until(async () =>
    (await agent.entries()).some(({ events }) => events.some(({ type }) => type === 'compaction')),
  );
  await agent.update({ prompt: 'Third.' });
  await agent.run('echo three > count.txt');
  const trials = trialsOf({ box, app }, agent.id);

  const { texts, row } = await trials.run(['cat count.txt; ls -d empty'], { ticks: [tick.id] });

  const request = box.model.requests.at(-1);
  expect(row.gaps).toEqual([]);
  expect(texts).toEqual(['one\nempty']);
  expect(request.prompts).toEqual(['First.', DRAFT]);
  const inCopy = join(workingFolderOf(request), 'count.txt');
  expect(request.text).toContain(inCopy);
  expect(request.text).not.toContain(file);
});

test('a run is told the events that its tick was, and can read on in a long one', async () => {
  const { box, app, start } = await confined();
  const agent = await start({ triggers: [{ webhook: true }], gate: { command: 'echo ticket $$-$(date +%N)' } });
  const { url, token } = await app.call('webhook.get', { agentId: agent.id });
  await fetch(url, {
    method: 'POST',
    body: `${'x'.repeat(40_000)}the end`,
    headers: { authorization: `Bearer ${token}` },
  });
  await agent.tickNumber(1);
  const [told] = box.model.requests.at(-1).prompts;

  const { texts } = await trialsOf({ box, app }, agent.id).run([
    { name: 'mcp__tickwork__read_event', input: { id: 1, offset: 40_000 } },
  ]);

  expect(told).toContain('source="webhook"');
  expect(box.model.requests.at(-1).prompts).toEqual([told, DRAFT]);
  expect(texts[0]).toContain('the end');
});

test("a model that names a file by its real path reads the copy's, and is told where to edit it", async () => {
  const { box, app, start } = await confined();
  const file = box.write('a.txt', 'old\n');
  const agent = await start();
  const { tick } = await agent.run('echo later > a.txt');
  const trials = trialsOf({ box, app }, agent.id);
  box.model.script = ({ text }) => {
    const moved = /this file is now (\S+)\./.exec(text)?.[1];
    const edit = { name: 'Edit', input: { file_path: moved, old_string: 'old', new_string: 'new' } };
    return text.includes('new_string') ? 'Done.' : { toolCalls: [moved ? edit : read(file)] };
  };

  const { id: trialId } = await trials.ended((await trials.start()).id);

  const textIn = async (column) =>
    (await app.call('trials.file', { agentId: agent.id, trialId, tickId: tick.id, column, path: 'a.txt' })).new.text;
  expect([await textIn('record'), await textIn('draft')]).toEqual(['later\n', 'new\n']);
});

test('an edit that fails for naming the real file is marked, and a new file can be written by such a path', async () => {
  const { box, app, start } = await confined();
  const [one, two] = [box.write('one.txt', 'old\n'), join(box.folder, 'two.txt')];
  const agent = await start({ sandbox: false });
  await agent.run();
  const edit = { name: 'Edit', input: { file_path: one, old_string: 'old', new_string: 'new' } };

  const { cell, paths } = await trialsOf({ box, app }, agent.id).run([read(one), edit, write(two, 'new')]);

  expect(paths).toEqual(['two.txt']);
  expect(cell.caveats).toEqual([expect.stringContaining(`An edit of ${one} failed`)]);
  expect(readFileSync(one, 'utf8')).toBe('old\n');
});

test('scripts, instructions, the env file and editable Python installs that name the real folder lead to the copy', async () => {
  const { box, app, start } = await confined();
  box.write('../CLAUDE.md', `From above, see ${box.folder}/src.`);
  box.write('check.sh', `cat ${box.folder}/src/plain.py "$MODULE"; venv/bin/python -c 'import plain, mapped'`);
  box.write('.env', `MODULE=${box.folder}/lib/mapped.py`);
  box.write('.gitignore', 'venv/\n__pycache__/\n');
  for (const file of ['src/plain.py', 'lib/mapped.py']) box.write(file, 'print("old")\n');
  execFileSync('python3', ['-m', 'venv', '--without-pip', 'venv'], { cwd: box.folder });
  const packages = join('venv/lib', readdirSync(join(box.folder, 'venv/lib'))[0], 'site-packages');
  box.write(join(packages, 'mine.pth'), `${box.folder}/src\nimport __editable___mine_finder\n`);
  box.write(
    join(packages, '__editable___mine_finder.py'),
    `import sys, importlib.util as util
MAPPING = {"mapped": "${box.folder}/lib/mapped"}
class Finder:
    def find_spec(name, path=None, target=None):
        return util.spec_from_file_location(name, MAPPING[name] + ".py") if name in MAPPING else None
sys.meta_path.append(Finder)`,
  );
  git(box.folder, 'init');
  commitAll(box.folder);
  const agent = await start({ sandbox: false, envFile: '.env' });
  await agent.run();

  const { texts, paths } = await trialsOf({ box, app }, agent.id).run([
    'git status --short; sed -i s/old/new/ src/plain.py lib/mapped.py; sh check.sh',
  ]);

  const request = box.model.requests.at(-1);
  expect(texts).toEqual(['print("new")\nprint("new")\nnew\nnew']);
  expect(paths).toEqual(['lib/mapped.py', 'src/plain.py']);
  expect(request.system + request.text).toContain(`From above, see ${workingFolderOf(request)}/src.`);
});

test('what a run meets only because it is a trial is said beside its result, and is not held against it', async () => {
  const { box, app, start } = await confined();
  const server = await localServer();
  box.write('.gitignore', 'data/\ndist/\n');
  for (const file of ['data/rows', 'dist/built']) box.write(file, '');
  const agent = await start({ check: { command: 'test -f data/rows' } });
  await agent.run('touch a');

  const { cell } = await trialsOf({ box, app }, agent.id).run([`cat data/rows; touch b; ${server.fetch}`]);

  expect(cell).toMatchObject({ outcome: 'worked', check: { result: 'not-run' } });
  expect(cell.caveats).toEqual([
    expect.stringContaining('The trial stopped a connection to 127.0.0.1'),
    'Git ignores data, so the copy lacks it',
    expect.stringContaining('fails on an untouched copy too'),
  ]);
});

test('a tool that its tick did not use has the parameters that another was shown, or is marked as guessed', async () => {
  const { box, app, start } = await confined();
  box.addInbox().receive('ada', 'Hello');
  const agent = await start({ sandbox: false });
  const { tick } = await agent.run();
  const send = { name: 'mcp__inbox__send_dm', input: { id: 'dm-1', text: 'Hi' } };
  const search = { name: 'ToolSearch', input: { query: `select:${send.name}` } };
  const inTurn = (calls) => () => (calls.length > 0 ? { toolCalls: [calls.shift()] } : 'Done.');
  box.model.script = inTurn([search, send]);
  await agent.tick();
  const trials = trialsOf({ box, app }, agent.id);

  box.model.script = inTurn([search, send, { name: 'mcp__inbox__list_dms', input: {} }]);
  const { rows } = await trials.ended((await trials.start({ ticks: [tick.id] })).id);

  expect(JSON.stringify(box.model.requests.at(-1).tools)).toContain('An id from list_dms');
  expect(rows[0].cells[1].caveats).toEqual([expect.stringMatching(/list_dms, so the model had to guess/)]);
});

test("a stand-in has its tool's real schema, and gives repeated calls their answers in order", async () => {
  const { box, app, start } = await confined();
  const inbox = box.addInbox();
  inbox.receive('ada', 'Hello');
  const agent = await start();
  const list = { name: 'mcp__inbox__list_dms', input: {} };
  const send = { name: 'mcp__inbox__send_dm', input: { id: 'dm-1', text: 'Hi' } };
  const search = { name: 'ToolSearch', input: { query: 'select:mcp__inbox__send_dm' } };
  const inTurn = () => {
    const calls = [search, list, send, list];
    return () => (calls.length > 0 ? { toolCalls: [calls.shift()] } : 'Done.');
  };
  box.model.script = inTurn();
  await agent.tick();
  const live = box.model.requests.at(-1);
  const trials = trialsOf({ box, app }, agent.id);

  box.model.script = inTurn();
  await trials.ended((await trials.start()).id);

  const tried = box.model.requests.at(-1);
  const schemaIn = ({ tools }) => tools.find(({ name }) => name === send.name);
  expect(tried.sessionId).not.toBe(live.sessionId);
  expect(tried.toolResults.map(({ text }) => text)).toEqual(live.toolResults.map(({ text }) => text));
  expect(JSON.stringify(schemaIn(tried))).toContain('An id from list_dms');
  expect(schemaIn(tried)).toEqual(schemaIn(live));
});

test('by default the last three ticks are tried, with the live prompt afresh if asked, and the draft on its own model', async () => {
  const { box, app, start } = await confined();
  const agent = await start({ sandbox: false, model: 'sonnet' });
  for (let count = 0; count < 4; count += 1) await agent.run();
  const trials = trialsOf({ box, app }, agent.id);
  box.model.script = ({ prompt, model }) => `${prompt} ${/haiku|sonnet/.exec(model)}`;

  const trial = await trials.ended((await trials.start({ last: undefined, withCurrent: true, model: 'haiku' })).id);

  expect(trial.columns).toEqual(['record', 'current', 'draft']);
  expect(trial.rows.map(({ tick, cells }) => [tick.number, ...cells.map(({ summary }) => summary)])).toEqual(
    [2, 3, 4].map((number) => [number, 'Done.', 'Tick. sonnet', `${DRAFT} haiku`]),
  );
  expect(await app.call('trials.list', { agentId: agent.id })).toMatchObject([{ id: trial.id, stopReason: null }]);
});
