import { chmodSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readAgentFile } from '../../electron/core/app/read-agent-file.ts';
import { ROOT } from '../../scripts/lib/paths.js';
import { fillTemplate, TEMPLATES } from '../../shared/agent/templates.ts';
import { commitAll, git, GIT_ENV } from '../support/git.ts';
import { posixTest } from '../support/posix-test.ts';
import { sandbox } from '../support/sandbox.ts';
import { bash, calling } from '../support/scripts.ts';
import { supervisor } from '../support/supervisor.ts';
import { until } from '../support/until.ts';

const { PATH, ...GIT_SETTINGS } = GIT_ENV;
const write = (file_path, content) => ({ name: 'Write', input: { file_path, content } });

/** Its gate and scope as they are, on an interval short enough for a test. Whatever would ask is denied. */
async function startTemplate(box, id, answers = {}, env = {}) {
  const template = fillTemplate(TEMPLATES[id], answers).value;
  const agent = await (
    await supervisor(box)
  ).start({
    ...template,
    name: id,
    folder: box.folder,
    triggers: [{ every: '300ms' }],
    limits: { ...template.limits, approvalWait: 0 },
    env: { ...GIT_SETTINGS, ...env },
  });
  let seenId = 0;
  /** The next tick that the gate did, or did not, skip. */
  async function next(isSkipped) {
    const tick = await until(async () =>
      (await agent.ticks()).find(({ id, reasonCode }) => id > seenId && (reasonCode === 'gate-empty') === isSkipped),
    );
    seenId = tick.id;
    const denials = (await agent.events(tick.id)).filter(({ type }) => type === 'denied');
    return { ...tick, deniedBy: denials.map(({ by }) => by) };
  }
  return { quiet: () => next(true), busy: () => next(false), reaches: agent.reaches };
}

test('every template is an agent file, and a wrong answer to a blank is named', async () => {
  const folder = join(ROOT, 'resources/templates');
  expect(readdirSync(folder).sort()).toEqual(
    Object.keys(TEMPLATES)
      .map((id) => `${id}.json`)
      .sort(),
  );
  for (const [id, template] of Object.entries(TEMPLATES)) {
    const { name, folder: _, ...filled } = fillTemplate(template, {}).value;
    expect(await readAgentFile(join(folder, `${id}.json`))).toMatchObject({ ok: true, value: filled });
    for (const { sample } of template.blanks) expect(JSON.stringify(template.file)).toContain(sample);
  }
  const tests = (answers) => fillTemplate(TEMPLATES['failing-tests'], answers);
  expect(tests({ 'npm test': 'npm ci && echo "$&"', 'npm ci': 'make' }).value).toMatchObject({
    worktree: { setup: 'make' },
    check: { command: 'npm ci && echo "$&"' },
    until: { command: 'npm ci && echo "$&"' },
  });
  expect(tests({ 'npm test': ' ' }).problem.cause).toBe('“Test command” is empty.');
  expect(fillTemplate(TEMPLATES.inbox, { mcp__inbox__list_dms: 'list_dms' }).problem.cause).toContain('full name');
});

test('the inbox template calls the model for a message, and asks before it answers', async () => {
  const send = { name: 'mcp__inbox__send_dm', input: { id: '1', text: 'Hello' } };
  const box = await sandbox(calling([{ name: 'mcp__inbox__list_dms', input: {} }, send, bash('ls')]));
  const inbox = box.addInbox();
  const agent = await startTemplate(box, 'inbox');
  await agent.quiet();
  expect(box.model.requests).toEqual([]);
  inbox.receive('ana', 'Help');
  expect((await agent.busy()).deniedBy).toEqual(['timeout', expect.stringMatching(/scope|claude/)]);
  expect(inbox.sent()).toEqual([]);
});

// These gates, or what stands in for their commands, are written for `sh`.
posixTest('the queue template works until each task has a result, and writes nowhere else', async () => {
  const box = await sandbox();
  const [elsewhere, result] = ['notes.md', 'done/my task.md'].map((path) => join(box.folder, path));
  box.model.script = calling([write(elsewhere, 'x'), write(result, 'Done')]);
  const agent = await startTemplate(box, 'queue');
  await agent.quiet();
  box.write('queue/my task.md', 'Count to three');
  expect(await agent.busy()).toMatchObject({ outcome: 'worked', deniedBy: ['timeout'] });
  expect(box.model.requests[0].text).toContain('queue/my task.md');
  expect([elsewhere, result].map(existsSync)).toEqual([false, true]);
  await agent.quiet();
});

posixTest('the failing-tests template commits its fix on a branch of its own, and is then done', async () => {
  const box = await sandbox();
  box.write('code.sh', 'exit 101');
  git(box.folder, 'init');
  commitAll(box.folder);
  const script = join(box.dataFolder, 'worktrees/1/failing-tests/code.sh');
  box.model.script = calling([
    bash('sh code.sh'),
    { name: 'Read', input: { file_path: script } },
    write(script, 'true'),
    bash('git push'),
    bash('git add -A && git commit -m Fix'),
  ]);
  const agent = await startTemplate(box, 'failing-tests', { 'npm test': 'sh code.sh', 'npm ci': '' });
  expect(await agent.busy()).toMatchObject({ deniedBy: ['scope'], check: { result: 'passed', before: 'failed' } });
  await agent.reaches('done');
  expect(['HEAD', 'tickwork/failing-tests'].map((ref) => git(box.folder, 'show', `${ref}:code.sh`))).toEqual([
    'exit 101',
    'true',
  ]);
});

posixTest('the pull-request template reviews a list once, asks before it posts, and fails when gh does', async () => {
  const review = calling([bash('gh pr diff 7'), bash('gh pr review 7 --comment -b Fine')]);
  const box = await sandbox((request) => (box.model.requests.length <= 3 ? review(request) : 'Done.'));
  git(box.folder, 'init');
  commitAll(box.folder);
  const list = box.write('../bin/list.json', '[]');
  // Stands in for gh, which needs an account.
  chmodSync(box.write('../bin/gh', `#!/bin/sh\ncat '${list}'\n`), 0o755);
  const agent = await startTemplate(box, 'pull-requests', {}, { PATH: [dirname(list), PATH].join(delimiter) });
  await agent.quiet();
  box.write('../bin/next.json', '[{"headRefOid":"abc","number":7}]');
  renameSync(join(dirname(list), 'next.json'), list);
  expect(await agent.busy()).toMatchObject({ outcome: 'blocked', deniedBy: ['timeout'] });
  // The list counts as seen only after a tick that went well.
  expect((await agent.busy()).outcome).toBe('idle');
  await agent.quiet();
  rmSync(list);
  expect((await agent.busy()).outcome).toBe('failed');
});
