import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import { MASK } from '../../../shared/mcp/secrets.ts';
import { commitAll, git, GIT_ENV } from '../../support/git.ts';
import { posixTest as test } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { runningItsPrompt, textOf, tickWith } from '../../support/shell-agent.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

const turn = (entryId) => ({ kind: 'turn' as const, entryId });
const UNREVIEWED = { kind: 'unreviewed' as const };
const summary = ({ files }) =>
  files.map(({ status, path, added, removed }) => `${status} ${path} +${added} -${removed}`);
const noticesOf = async (agent, { id }) =>
  (await agent.events(id)).flatMap((event) => (event.type === 'notice' ? event.text : []));
const { PATH: _path, ...GIT_IDENTITY } = GIT_ENV;

test('a tick leaves a diff of all that it changed, with secrets masked, and waits for a review', async () => {
  const box = await sandbox(runningItsPrompt);
  box.write('a.txt', 'one\n\n\n\n\nend\n');
  box.write('README', 'read\nme\n');
  box.write('old', 'moved\n');
  box.write('.env', 'KEY=first-value\n');
  box.write('script.sh', 'echo made > by-script; echo "t=$API_TOKEN" > leak; printf "\\211PNG" > p.png');
  const app = await supervisor(box);
  const agent = await app.start({ env: { API_TOKEN: 'very-secret-token' } });
  const agentId = agent.id;

  const first = await tickWith(
    agent,
    "perl -pi -e 's/one/two/' a.txt; rm README; mv old new; echo KEY=second-value > .env; sh script.sh; " +
      'mkdir -p .orchestrator; touch .orchestrator/reset-session',
  );
  const listed = await app.call('changes.list', { agentId, scope: turn(first.id) });
  const file = (path) => app.call('changes.file', { agentId, scope: turn(first.id), path });

  expect(first.changes).toEqual({ files: 7, added: 5, removed: 4, undone: false });
  const pushed = app.pushes.flatMap((push) => (push.type === 'entry' && push.entry.id === first.id ? push.entry : []));
  expect(pushed.at(-1).changes).toEqual(first.changes);
  expect(summary(listed)).toEqual([
    'changed .env +1 -1',
    'deleted README +0 -2',
    'changed a.txt +1 -1',
    'added by-script +1 -0',
    'added leak +1 -0',
    'renamed new +0 -0',
    'added p.png +1 -0',
  ]);
  expect(listed.files.filter((each) => !each.isPlainlyWritten).map(({ path }) => path)).toEqual([
    'by-script',
    'leak',
    'p.png',
  ]);
  expect(await file('.env')).toMatchObject({ maskedHunks: [{ lines: [`-KEY=${MASK}`, `+KEY=${MASK}`] }] });
  expect(await file('leak')).toMatchObject({ old: null, new: { text: `t=${MASK}\n` } });
  expect(await file('README')).toMatchObject({ old: { text: 'read\nme\n' }, new: null, maskedHunks: null });
  expect(await file('p.png')).toMatchObject({ new: { kind: 'image', image: { base64: 'iVBORw==' } } });
  const patch = atob((await app.call('changes.patch', { agentId, scope: turn(first.id) })).base64);
  expect(patch).toContain('".env" changed');
  expect(patch + JSON.stringify(await file('.env'))).not.toMatch(/-value|very-secret/);

  await app.call('changes.markReviewed', { agentId, throughEntryId: first.id });
  expect((await tickWith(agent, 'true')).changes).toEqual({ files: 0, added: 0, removed: 0, undone: false });
  expect((await agent.status()).unreviewedTurns).toBe(0);
  await tickWith(agent, "perl -pi -e 's/two/three/' a.txt; touch brief");
  box.write('a.txt', 'three\n\n\n\n\nthe user\n');
  await app.call('agents.say', { agentId, text: "perl -pi -e 's/three/four/' a.txt; rm brief" });
  await expect.poll(async () => (await agent.status()).unreviewedTurns, { timeout: 60_000 }).toBe(2);
  expect(summary(await app.call('changes.list', { agentId, scope: UNREVIEWED }))).toEqual(['changed a.txt +1 -1']);

  await app.call('agents.remove', { agentId });
  expect(readdirSync(join(box.dataFolder, 'snapshots'))).toEqual([]);
});

test('an undo waits for the running tick, wakes no file trigger, and is told to the agent once', async () => {
  const box = await sandbox(runningItsPrompt);
  box.write('queue/job', 'job\n');
  const app = await supervisor(box);
  const agent = await app.start({ triggers: [{ watch: ['queue/*'] }] });
  const agentId = agent.id;
  const toldTimes = () => box.model.requests.at(-1).text.split('undid your changes of tick 1').length - 1;
  const bad = await tickWith(agent, 'rm queue/job; echo 1 > kept');

  const running = tickWith(agent, 'touch started; until [ -e ../go ]; do sleep 0.05; done; ls queue > seen');
  await until(() => existsSync(join(box.folder, 'started')));
  const undoing = app.call('changes.undo', { agentId, entryId: bad.id, paths: ['queue'] });
  await app.call('changes.previewUndo', { agentId, entryId: bad.id });
  box.write('../go', '');

  expect(await undoing).toMatchObject({ isDone: true, files: [{ path: 'queue/job', action: 'restore' }] });
  expect([textOf(box.folder, 'seen'), textOf(box.folder, 'queue/job')]).toEqual(['', 'job\n']);
  expect((await running).changes.files).toBe(2);
  expect((await agent.tickNumber(1)).changes.undone).toBe(false);

  await agent.update({ prompt: 'true' });
  box.write('queue/next', '');
  const woken = await agent.tickNumber(3);
  expect((await agent.events(woken.id))[0].text).toMatch(/^1 file changed:\nqueue\/next$/);
  expect(toldTimes()).toBe(1);
  await agent.tick();
  expect(toldTimes()).toBe(1);

  await app.call('changes.undo', { agentId, entryId: bad.id, andLater: true });
  expect(readdirSync(box.folder)).toEqual(['queue']);
  expect((await agent.ticks()).map(({ changes }) => changes.undone)).toEqual([true, true, false, false]);
  expect((await agent.status()).unreviewedTurns).toBe(0);
  await app.call('changes.redo', { agentId });
  expect(readdirSync(box.folder).toSorted()).toEqual(['kept', 'queue', 'seen', 'started']);
});

test("in the user's checkout an undo names the commits, calls and hosts that stay, and leaves what was moved in", async () => {
  const box = await sandbox(
    calling([
      { name: 'mcp__inbox__list_dms', input: {} },
      bash('echo 2 > a; git commit -qam "Bad idea"; mv ../download .; true https://api.example.com/x'),
    ]),
  );
  box.addInbox();
  box.write('a', '1\n');
  box.write('../download', 'the only copy');
  git(box.folder, 'init');
  commitAll(box.folder);
  const app = await supervisor(box);
  const agent = await app.start({ env: GIT_IDENTITY });
  const tick = await agent.tick();
  const head = git(box.folder, 'rev-parse', 'HEAD');

  expect(await app.call('changes.undo', { agentId: agent.id })).toMatchObject({
    commits: [{ hash: head, subject: 'Bad idea' }],
    branch: null,
    notCovered: [{ path: 'download', reason: 'moved-in' }],
    beyondReach: { mcpCalls: [{ server: 'inbox', name: 'list_dms', count: 1 }], hosts: ['api.example.com'] },
  });
  expect(await noticesOf(agent, tick)).toEqual([
    expect.stringMatching(/1 commit.*Bad idea/),
    expect.stringContaining('download'),
  ]);
  expect(git(box.folder, 'rev-parse', 'HEAD')).toBe(head);
  expect(git(box.folder, 'status', '--short')).toBe('M a\n?? download');
});

test('in a worktree an undo and a redo leave the branch and the files in agreement, after a relaunch too', async () => {
  const box = await sandbox(runningItsPrompt);
  box.write('a', '1\n');
  box.write('gone', 'g\n');
  git(box.folder, 'init');
  commitAll(box.folder);
  const first = await supervisor(box);
  const { id: agentId, ...agent } = await first.start({ worktree: true, env: GIT_IDENTITY });
  await tickWith(
    agent,
    'echo 2 > a; git rm -q gone; echo n > new; git add -A; git commit -qm Bad; echo s > staged; git add staged',
  );
  const { worktree } = await first.call('triggers.status', { agentId });
  const bad = git(worktree.path, 'rev-parse', 'HEAD');
  await first.core.close();
  const app = await supervisor(box, { supervise: false });

  expect(await app.call('changes.undo', { agentId })).toMatchObject({ isDone: true, branch: worktree.branch });
  expect(git(worktree.path, 'status', '--short')).toBe('');
  expect(git(worktree.path, 'log', '--format=%s')).toBe('Undo tick 1\nBad\nWork');
  expect(git(worktree.path, 'diff', 'HEAD~2')).toBe('');

  await app.call('changes.redo', { agentId });
  expect(git(worktree.path, 'status', '--short')).toBe('?? staged');
  expect(git(worktree.path, 'diff', bad, 'HEAD')).toBe('');
  expect(git(box.folder, 'log', '--format=%s')).toBe('Work');
});

test('what a background command writes after its tick belongs to the background turn', async () => {
  const late = bash('until [ -e ../go ]; do sleep 0.05; done; echo late > late', { run_in_background: true });
  const box = await sandbox((request) => (request.prompt === 'Tick.' ? calling([late])(request) : 'Seen.'));
  const app = await supervisor(box);
  const agent = await app.start();
  expect((await agent.tick()).changes.files).toBe(0);
  await app.call('changes.list', { agentId: agent.id, scope: UNREVIEWED });
  box.write('../go', '');

  await expect.poll(async () => (await agent.status()).unreviewedTurns, { timeout: 60_000 }).toBe(1);

  expect(await app.call('changes.list', { agentId: agent.id, scope: UNREVIEWED })).toMatchObject({
    turns: [{ kind: 'background' }],
    files: [{ path: 'late' }],
  });
});

test('a slow snapshot delays no request to the model, and no write gets ahead of it', async () => {
  const box = await sandbox(runningItsPrompt);
  const wait = `case "$*" in *diff-files*) until [ -e ${box.root}/go ]; do sleep 0.05; done;; esac`;
  mkdirSync(join(box.root, 'slow'));
  writeFileSync(join(box.root, 'slow/git'), `#!/bin/sh\n${wait}\nexec ${which.sync('git')} "$@"`, { mode: 0o755 });
  box.env.PATH = `${box.root}/slow:${box.env.PATH}`;
  const agent = await (await supervisor(box)).start();

  const tick = tickWith(agent, 'echo 1 > a');
  await until(async () =>
    (await agent.entries()).some(({ events }) => events.some(({ type }) => type === 'tool-call')),
  );
  await expect(until(() => existsSync(join(box.folder, 'a')), { timeoutMs: 1000 })).rejects.toThrow();
  box.write('../go', '');

  expect((await tick).changes.files).toBe(1);
});

test('skipped ticks and agents without snapshots take none, and a failed one is shown and stops no tick', async () => {
  const box = await sandbox(runningItsPrompt);
  const app = await supervisor(box);
  const agent = await app.start({ gate: { command: 'exit 1' }, triggers: [{ every: '100ms' }] });
  expect(await agent.tickNumber(1)).toMatchObject({ outcome: 'skipped', changes: null });
  await agent.update({ triggers: [] });
  await until(async () => (await agent.status()).workingSince === null);
  await agent.update({ gate: null, snapshots: false });
  expect(await tickWith(agent, 'touch a')).toMatchObject({ outcome: 'worked', changes: null });
  expect(existsSync(join(box.dataFolder, 'snapshots'))).toBe(false);

  await agent.update({ snapshots: true, folder: box.home });
  const atHome = await tickWith(agent, 'touch b');
  expect(atHome).toMatchObject({ outcome: 'worked', changes: null });
  expect(await noticesOf(agent, atHome)).toEqual([expect.stringContaining('is a home or a root folder')]);
  expect(await app.session.call('changes.undo', { agentId: agent.id, entryId: atHome.id })).toMatchObject({
    problem: { code: 'no-changes' },
  });
});

test('without git it says so once, and ticks on', async () => {
  const box = await sandbox(() => 'Done.');
  // As on macOS. The usual places of programs are always searched, so a git cannot be hidden there.
  mkdirSync(join(box.root, 'bin'));
  const standIn = '#!/bin/sh\necho "xcode-select: note: No developer tools were found" >&2; exit 1';
  writeFileSync(join(box.root, 'bin/git'), standIn, { mode: 0o755 });
  box.env.PATH = `${box.root}/bin:${box.env.PATH}`;
  const agent = await (await supervisor(box)).start();

  const ticks = [await agent.tick(), await agent.tick()];

  expect(ticks).toMatchObject([0, 1].map(() => ({ outcome: 'idle', changes: null })));
  expect((await agent.notes()).filter((note) => note.includes('Git is not installed'))).toHaveLength(1);
});
