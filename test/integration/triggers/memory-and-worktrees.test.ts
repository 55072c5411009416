import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, git, GIT_ENV } from '../../support/git.ts';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

const inTurn =
  (...calls) =>
  ({ toolResults }) =>
    calls[toolResults.length] ? { toolCalls: [calls[toolResults.length]] } : 'Done.';
const own = (tool, input) => ({ name: `mcp__tickwork__${tool}`, input });

test('an agent with no other tools saves notes, notifies and ends a task, and its notes open the next conversation', async () => {
  const box = await sandbox(
    inTurn(
      own('save_notes', { notes: 'Ada prefers short answers' }),
      own('notify', { message: 'The printer is on fire' }),
      own('task_done', { summary: 'Answered Ada' }),
    ),
  );
  const app = await supervisor(box);
  const agent = await app.start({ tools: { default: 'off' }, openingPrompt: 'Read the handbook.' });
  const agentId = agent.id;
  const first = await agent.tick();
  expect(first).toMatchObject({ outcome: 'worked', summary: 'Answered Ada' });
  expect(box.model.requests[0].toolNames).toContain('mcp__tickwork__task_done');
  expect(app.pushes).toContainEqual({ type: 'notify', agentId, message: 'The printer is on fire' });
  expect((await app.call('notes.get', { agentId })).text).toBe('Ada prefers short answers');

  box.model.script = () => 'Nothing new.';
  await agent.tick();
  expect((await agent.tick()).sessionId).not.toBe(first.sessionId);
  const opening = expect.stringMatching(/^Read the handbook\.[^]*Ada prefers short answers/);
  expect(box.model.requests.at(-1).prompts).toEqual([opening, 'Tick.', 'Tick.']);

  await app.call('notes.set', { agentId, text: 'Edited by hand' });
  await agent.act('clear');
  await agent.tick();
  expect(box.model.requests.at(-1).prompts).toEqual([expect.stringContaining('Edited by hand'), 'Tick.']);
});

// These set-ups are written for sh, and Windows' shell is cmd.exe.
posixTest("two agents in worktrees leave the user's checkout untouched, and removal keeps unmerged work", async () => {
  const box = await sandbox((request) => {
    const command = `echo "${request.prompt} $GREETING $(cat deps)" > shared.txt && git commit -qam work`;
    return inTurn({ name: 'Bash', input: { command } }, { name: 'mcp__inbox__list_dms', input: {} })(request);
  });
  box.write('shared.txt', 'mine');
  box.write('.gitignore', 'deps\n');
  git(box.folder, 'init');
  commitAll(box.folder);
  box.write('.env', 'GREETING=hello');
  box.addInbox();
  const checkout = () => ['status', 'log'].map((command) => git(box.folder, command));
  const before = checkout();

  const app = await supervisor(box);
  const shared = { worktree: { setup: 'echo ready >> deps' }, envFile: '.env', env: GIT_ENV };
  const agents = await Promise.all(['one', 'two'].map((name) => app.start({ ...shared, name, prompt: name })));
  await Promise.all(agents.map((agent) => agent.tick()));
  expect(checkout()).toEqual(before);
  expect(readFileSync(join(box.folder, 'shared.txt'), 'utf8')).toBe('mine');
  expect(git(box.folder, 'show', 'tickwork/one:shared.txt')).toBe('one hello ready');
  expect(git(box.folder, 'show', 'tickwork/two:shared.txt')).toBe('two hello ready');
  expect(box.model.requests.at(-1).toolResults[1].text).toBe('[]');

  const [one, two] = await Promise.all(agents.map(({ id }) => app.call('triggers.status', { agentId: id })));
  expect(one.warnings).toEqual([]);
  const pid = await agents[0].child();
  await agents[0].act('restart');
  await agents[0].child(pid);
  expect(readFileSync(join(one.worktree.path, 'deps'), 'utf8')).toBe('ready\n');

  git(box.folder, 'merge', 'tickwork/one');
  const removals = await Promise.all(agents.map(({ id }) => app.call('agents.remove', { agentId: id })));
  expect(removals).toEqual([{ kept: null }, { kept: expect.stringMatching(/tickwork\/two.*not merged/) }]);
  expect([one, two].map(({ worktree }) => existsSync(worktree.path))).toEqual([false, true]);
});

posixTest(
  'a slow set-up ends with Stop and runs again, and a watched file is named by its path in the original folder',
  async () => {
    const box = await sandbox();
    git(box.folder, 'init');
    commitAll(box.folder);
    const app = await supervisor(box);
    const begun = join(box.root, 'begun');
    const setup = `test -e '${begun}' || { touch '${begun}'; sleep 600; }`;
    const agent = await app.start({ worktree: { setup }, triggers: [{ watch: ['incoming'] }] });
    await until(() => existsSync(begun));
    await agent.act('stop');
    await agent.act('resume');
    const file = box.write('incoming/report.md', 'Long.');
    expect((await agent.tickNumber(1)).outcome).toBe('idle');
    expect(box.model.requests[0].text).toContain(`\n${file}\n`);
  },
);

test('a set-up that fails holds the agent with its output, and the corrected one lets it go', async () => {
  const box = await sandbox();
  git(box.folder, 'init');
  commitAll(box.folder);
  const app = await supervisor(box);
  const agent = await app.start({ worktree: { setup: 'echo no lock file >&2 && exit 1' } });
  expect((await agent.hold('worktree')).cause).toMatch(/failed in .*: no lock file/);
  await agent.update({ worktree: { setup: 'exit 0' } });
  await until(async () => (await agent.status()).holds.length === 0);
  expect((await agent.tick()).outcome).toBe('idle');
});
