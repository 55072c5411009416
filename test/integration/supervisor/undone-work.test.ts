import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';

const decision = (permissionDecision) =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision } });
const HOOK = `case "$(cat)" in
  *by-exit*) echo 'Not on Fridays' >&2; exit 2;;
  *by-json*) echo '${decision('deny')}';;
  *by-deferral*) echo '${decision('defer')}';;
  *then-halt*) echo '{"continue":false}';;
esac`;
const subagent = (more = {}) => ({
  name: 'Agent',
  input: { description: 'Dig', prompt: 'DIG', run_in_background: false, ...more },
});

/** Each case is followed by a good tick, which also shows that nothing of it is held against the next. */
async function agentInCases(box) {
  const agent = await (await supervisor(box)).start();
  async function tickOf(calls) {
    box.model.script = (request) => calling(request.isSubagent ? [bash('touch by-exit')] : calls)(request);
    const tick = await agent.tick();
    box.model.script = () => 'Done.';
    expect(await agent.tick()).toMatchObject({ outcome: 'idle' });
    return tick;
  }
  return { agent, tickOf };
}

test("a call that a hook or a rule of Claude Code's own stops leaves its tick blocked, unless work follows", async () => {
  const box = await sandbox();
  box.write('.claude/settings.json', {
    permissions: { deny: ['Bash(touch by-rule)', 'Edit(by-rule)'] },
    hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: HOOK }] }] },
  });
  const { agent, tickOf } = await agentInCases(box);

  const byExit = await tickOf([bash('touch by-exit')]);
  expect(byExit).toMatchObject({ outcome: 'blocked', reason: 'Bash was not allowed' });
  expect(await agent.events(byExit.id)).toContainEqual(
    expect.objectContaining({ type: 'denied', by: 'claude', reason: expect.stringContaining('Not on Fridays') }),
  );
  const write = { name: 'Write', input: { file_path: `${box.folder}/by-rule`, content: '' } };
  for (const call of [bash('touch by-json'), bash('touch by-deferral'), bash('touch by-rule'), write, subagent()]) {
    expect(await tickOf([call]), JSON.stringify(call)).toMatchObject({ outcome: 'blocked' });
  }
  expect(['exit', 'json', 'deferral', 'rule'].filter((by) => existsSync(`${box.folder}/by-${by}`))).toEqual([]);
  expect(await tickOf([bash('touch by-exit'), bash('touch made')])).toMatchObject({ outcome: 'worked' });

  const look = { name: 'Glob', input: { pattern: 'then-halt' } };
  expect(await tickOf([look])).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('A hook ended') });
});

test('a tick whose every try at work came to nothing has failed, with the cause', async () => {
  const box = await sandbox();
  const { tickOf } = await agentInCases(box);
  const edit = { name: 'Edit', input: { file_path: box.write('a.txt', 'one'), old_string: 'two', new_string: '2' } };

  expect(await tickOf([edit])).toMatchObject({
    outcome: 'failed',
    reason: expect.stringMatching(/^Edit failed: String to replace not found/),
  });
  for (const call of [{ name: 'Bash' }, { name: 'mcp__gone__send' }, subagent({ subagent_type: 'nobody' })]) {
    expect(await tickOf([call]), call.name).toMatchObject({ outcome: 'failed', reasonCode: 'nothing-done' });
  }
  expect(await tickOf([bash('touch made; exit 3'), edit])).toMatchObject({ outcome: 'worked' });
  expect(await tickOf([{ name: 'Read', input: { file_path: `${box.folder}/none` } }])).toMatchObject({
    outcome: 'idle',
  });
});

test('a prompt that Claude Code takes for a command of its own, or that a hook blocks, has failed', async () => {
  const box = await sandbox();
  const hooks = [{ type: 'command', command: '! grep -q Forbidden || exit 2' }];
  box.write('.claude/settings.json', { hooks: { UserPromptSubmit: [{ hooks }] } });
  const app = await supervisor(box);
  const agent = await app.start();
  for (const [prompt, cause] of [
    ['/clear\nAnswer the mail.', '/clear'],
    ['/compact\nAnswer the mail.', '/compact'],
    ['Forbidden.', 'hook'],
  ]) {
    await agent.update({ prompt: 'Tick.' });
    await agent.tick();
    await agent.update({ prompt });
    expect(await agent.tick()).toMatchObject({
      outcome: 'failed',
      reasonCode: 'no-model-call',
      reason: expect.stringContaining(cause),
    });
  }

  await app.call('agents.say', { agentId: agent.id, text: 'Forbidden.' });
  await expect
    .poll(async () => (await agent.entries()).find(({ entry }) => entry.kind === 'message')?.entry.outcome)
    .toBe('failed');
});
