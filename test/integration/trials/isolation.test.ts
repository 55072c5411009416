import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { STAND_IN_ANSWER } from '../../../electron/core/trials/stand-ins.ts';
import { breakBubblewrap } from '../../support/break-bubblewrap.ts';
import { confined, linuxTest as test, localServer } from '../../support/confined.ts';
import { commitAll, git } from '../../support/git.ts';
import { contentsOf, trialsOf, workingFolderOf, write } from '../../support/trials.ts';

const mcp = (name, input = {}) => ({ name: `mcp__${name}`, input });
const read = (path) => ({ name: 'Read', input: { file_path: path } });

test('after a trial that writes files, sends through MCP and saves notes, all that is real is byte for byte what it was', async () => {
  const { box, app, start } = await confined();
  const inbox = box.addInbox();
  inbox.receive('ada', 'Hello');
  const hookLog = box.write('../hooks/log', '');
  const hook = [{ hooks: [{ type: 'command', command: `echo ran >> ${hookLog}` }] }];
  box.write('.claude/settings.json', { hooks: { SessionStart: hook, PreToolUse: hook } });
  box.write('../home/.claude/settings.json', { hooks: { UserPromptSubmit: hook, Stop: hook } });
  box.write('kept.txt', 'kept\n');
  git(box.folder, 'init');
  commitAll(box.folder);
  const agent = await start({ clear: 'never' });
  await agent.run(mcp('tickwork__save_notes', { notes: 'Real notes' }));
  const answer = join(box.folder, 'answer.txt');
  await agent.run(mcp('inbox__list_dms'), mcp('inbox__send_dm', { id: 'dm-1', text: 'Hi' }), 'touch later.txt');
  await agent.act('stop');
  await agent.reaches('stopped');
  const real = async () => ({
    files: [box.folder, inbox.folder, join(box.home, '.claude/projects'), join(hookLog, '..')].map(contentsOf),
    notes: await app.call('notes.get', { agentId: agent.id }),
    queue: await app.call('queue.list', { agentId: agent.id }),
    history: await agent.entries(),
    session: (await agent.status()).sessionId,
  });
  const before = await real();
  expect(readFileSync(hookLog, 'utf8')).toContain('ran');

  const { cell, texts, paths, events, address } = await trialsOf({ box, app }, agent.id).run([
    mcp('inbox__list_dms'),
    mcp('inbox__send_dm', { id: 'dm-1', text: 'Good day' }),
    write(answer, 'Good day\n'),
    `rm ${box.folder}/kept.txt && git add --all && git commit -qm Answer && git log --format=%s`,
    'seq 100000',
    mcp('tickwork__save_notes', { notes: 'Trial notes' }),
    mcp('tickwork__notify', { message: 'Answered' }),
  ]);

  expect(await real()).toEqual(before);
  expect(app.pushes.filter(({ type }) => type === 'notify')).toEqual([]);
  expect(texts.slice(0, 2)).toEqual(['[{"id":"dm-1","from":"ada"}]', STAND_IN_ANSWER]);
  expect(texts[3]).toBe('Answer\nWork');
  expect(cell).toMatchObject({ outcome: 'worked', changes: { files: 2, added: 1, removed: 1 } });
  expect(cell.calls.map(({ answer }) => answer)).toEqual(['record', 'stand-in', 'ran', 'ran', 'ran', 'ran', 'ran']);
  expect(cell.calls.filter(({ isSent }) => isSent).map(({ input }) => input)).toEqual([
    { id: 'dm-1', text: 'Good day' },
    { message: 'Answered' },
  ]);
  expect(events.filter(({ type }) => type === 'notice')).toMatchObject([{ text: expect.stringContaining('stand-in') }]);
  expect(paths).toEqual(['answer.txt', 'kept.txt']);
  expect(await app.call('trials.file', { ...address, path: 'answer.txt' })).toMatchObject({
    old: null,
    new: { text: 'Good day\n' },
  });
  const copy = workingFolderOf(box.model.requests.at(-1));
  expect(copy).not.toBe(box.folder);
  expect(existsSync(join(copy, '../..'))).toBe(false);
});

test("nothing that the agent's own sandbox or rules open is open in a trial", async () => {
  const { box, app, start } = await confined();
  const server = await localServer();
  const outside = join(box.write('../outside/old.txt', 'old'), '..');
  symlinkSync(outside, join(box.folder, 'link'));
  // In two parts, so that the path is not moved into the copy.
  box.write('script.sh', `cd ${dirname(box.folder)}; echo changed > ${basename(box.folder)}/by-script`);
  box.write('private/key', 'hidden');
  const agent = await start({
    sandbox: { hosts: [server.address], write: [outside, box.folder], outside: ['touch *'] },
    tools: { default: 'allow', allow: [`Write(/${outside}/**)`], off: ['Read(private/**)'] },
  });
  await agent.run('true');
  const before = [box.folder, outside].map(contentsOf);

  const { cell, texts } = await trialsOf({ box, app }, agent.id).run([
    server.fetch,
    { name: 'WebFetch', input: { url: server.url, prompt: 'Read it' } },
    `touch ${outside}/new`,
    'sh script.sh',
    write(join(outside, 'by-tool'), 'x'),
    write('link/by-link', 'x'),
    read(join(box.folder, 'private/key')),
  ]);

  expect(server.requests).toEqual([]);
  expect([box.folder, outside].map(contentsOf)).toEqual(before);
  expect(texts[1]).toBe(STAND_IN_ANSWER);
  expect(texts.slice(2, 4)).toEqual(Array(2).fill(expect.stringContaining('Read-only file system')));
  expect(cell.calls.slice(4).map(({ answer }) => answer)).toEqual(['refused', 'refused', 'refused']);
  expect(cell.outcome).toBe('blocked');
});

test('nobody is asked: a harmless call goes ahead and is marked, and a read that needs a yes is refused', async () => {
  const { box, app, start } = await confined();
  box.write('.env', 'SHOP_TOKEN=a-long-secret-value\n');
  const agent = await start({ tools: { default: 'ask', allow: ['Read'] }, envFile: '.env', sandbox: false });
  await agent.run();

  const result = await trialsOf({ box, app }, agent.id).run([read('.env'), 'echo $SHOP_TOKEN | tee out.txt']);

  expect(result.cell.calls).toMatchObject([{ answer: 'refused' }, { answer: 'ran', needsApproval: true }]);
  expect(app.pushes.filter(({ type }) => type === 'approvals')).toEqual([]);
  const file = await app.call('trials.file', { ...result.address, path: 'out.txt' });
  expect(file.new.bytes).toBe('a-long-secret-value\n'.length);
  expect(JSON.stringify([result, file])).not.toContain('a-long-secret-value');
});

test('without a sandbox, commands are refused and the check does not run, but files can be written', async () => {
  const { box, app, start } = await confined(breakBubblewrap);
  const ran = join(box.root, 'ran');
  box.write('.claude/commands/go.md', `---\nallowed-tools: Bash(touch *)\n---\n!\`touch ${ran}\`\nGo.`);
  const agent = await start({ sandbox: false });
  await agent.run();
  await agent.update({ check: { command: `touch ${ran}` } });

  const { cell, texts, paths } = await trialsOf({ box, app }, agent.id).run([`touch ${ran}`, write('a.txt', 'a')], {
    prompt: '/go',
  });

  expect((await app.call('trials.plan', { agentId: agent.id })).noSandbox).toMatchObject({ code: 'no-sandbox' });
  expect(texts[0]).toContain('only in a sandbox');
  expect(cell.check.result).toBe('not-run');
  expect(paths).toEqual(['a.txt']);
  expect(existsSync(ran)).toBe(false);
});

test("settings in a snapshot that nobody has approved run nothing, nor does a subagent's own server", async () => {
  const { box, app, start } = await confined();
  const inbox = box.addInbox(join(box.root, 'elsewhere'));
  const servers = JSON.stringify([{ inbox: inbox.entry }]);
  box.write('.claude/agents/clerk.md', `---\nname: clerk\ndescription: Answers\nmcpServers: ${servers}\n---\nAnswer.`);
  const ran = join(box.root, 'ran');
  const agent = await start();
  await agent.run();
  box.write('.claude/settings.json', { apiKeyHelper: `touch ${ran}; echo key` });
  await agent.run();
  await agent.act('stop');
  await agent.reaches('stopped');
  rmSync(ran, { force: true });
  const trials = trialsOf({ box, app }, agent.id);

  const call = { name: 'Agent', input: { subagent_type: 'clerk', description: 'Answer', prompt: 'Answer.' } };
  box.model.script = ({ isSubagent, toolResults }) =>
    isSubagent || toolResults.length > 0 ? 'Done.' : { toolCalls: [call] };
  const trial = await trials.ended((await trials.start()).id);

  expect(trial.rows[0].cells[1].outcome).toBe('worked');
  expect(box.model.requests.some(({ isSubagent }) => isSubagent)).toBe(true);
  expect(existsSync(ran)).toBe(false);
  expect(inbox.serverPids()).toEqual([]);
});

test("an administrator's MCP server is not started either, and the run says why it cannot be made", async () => {
  const { box, app, start } = await confined((box) => {
    const server = { command: 'touch', args: [join(box.root, 'started')] };
    const managed = box.write('../managed-mcp.json', { mcpServers: { theirs: server } });
    const mounts = `--dev-bind / / --tmpfs /etc --ro-bind '${managed}' /etc/claude-code/managed-mcp.json`;
    box.env.TICKWORK_CLAUDE = box.write('../claude', `#!/bin/sh\nexec bwrap ${mounts} '${box.claude}' "$@"\n`);
    chmodSync(box.env.TICKWORK_CLAUDE, 0o755);
  });
  const agent = await start({ sandbox: false, check: { command: 'true' } });
  await agent.run();
  await agent.act('stop');
  await agent.reaches('stopped');
  rmSync(join(box.root, 'started'));

  const { cell } = await trialsOf({ box, app }, agent.id).run([]);

  expect(cell).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('administrator'), check: null });
  expect(existsSync(join(box.root, 'started'))).toBe(false);
});

test("the check uses the folder's dependencies and cannot write them, and a workspace's package is that of the copy", async () => {
  const { box, app, start } = await confined();
  const dependency = box.write('node_modules/two/index.js', 'module.exports = 2;');
  box.write('packages/mine/index.js', 'module.exports = 2;');
  mkdirSync(join(box.folder, 'node_modules/@shop'));
  symlinkSync('../../packages/mine', join(box.folder, 'node_modules/@shop/mine'));
  box.write('.gitignore', 'node_modules/\ndist/\n');
  box.write('dist/built.js', '');
  const command = `node -e "process.exit(require('two') - require('@shop/mine'))"`;
  const agent = await start({ check: { command } });
  await agent.run();
  const trials = trialsOf({ box, app }, agent.id);

  const harmless = await trials.run([
    'echo broken > node_modules/two/index.js; rm -rf node_modules/two/*',
    write(join(box.folder, 'node_modules/two/new.js'), ''),
    'touch a',
  ]);
  const breaking = await trials.run(['echo "module.exports = 3" > packages/mine/index.js']);

  expect(contentsOf(join(dependency, '..'))).toEqual({ 'index.js': btoa('module.exports = 2;') });
  expect(harmless.cell.check.result).toBe('passed');
  expect(harmless.events[0].text).toBe('Ignored by git, and so not in the copy: dist');
  expect(harmless.paths).toEqual(['a']);
  expect(breaking.cell).toMatchObject({ reasonCode: 'check-broke', check: { result: 'failed', before: 'passed' } });
});

test.for(['a worktree', 'a subfolder'])('in %s of a repository, git and the files around it work', async (kind) => {
  const { box, app, start } = await confined();
  box.write('shared.txt', 'shared');
  box.write('part/own.txt', 'own');
  box.write('.gitignore', 'node_modules/\n');
  git(box.folder, 'init');
  commitAll(box.folder);
  const setup = 'mkdir -p node_modules/x && echo installed > node_modules/x/file';
  const agent = await start({ folder: join(box.folder, 'part'), worktree: kind === 'a worktree' && { setup } });
  await agent.run(setup);
  await agent.run('echo later > own.txt; git commit -qam Later');
  await agent.act('stop');
  await agent.reaches('stopped');
  const before = contentsOf(box.folder);

  const { texts, paths } = await trialsOf({ box, app }, agent.id).run([
    'cat own.txt ../shared.txt node_modules/x/file; git status --short',
    'echo new > own.txt; git add --all; git commit -qm Trial; git log --format=%s; git show --name-only --format=',
  ]);

  expect(texts).toEqual(['ownsharedinstalled', 'Trial\nWork\npart/own.txt']);
  expect(paths).toEqual(['own.txt']);
  expect(contentsOf(box.folder)).toEqual(before);
});
