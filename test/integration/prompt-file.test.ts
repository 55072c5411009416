import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readAgentFile } from '../../electron/core/app/read-agent-file.ts';
import { sandbox } from '../support/sandbox.ts';
import { bash, calling } from '../support/scripts.ts';
import { supervisor } from '../support/supervisor.ts';

test('the very next tick uses the saved file, a bad file keeps the last prompt, and each change is told', async () => {
  const box = await sandbox(() => 'Done.');
  const file = box.write('TICK.md', '\uFEFFFirst\r\nprompt\r\n');
  const app = await supervisor(box);
  const agent = await app.start(readAgentFile(box.write('agent.json', { promptFile: 'TICK.md', triggers: [] })).value);
  // Only outside a sandbox can an agent write its own prompt.
  await agent.update({ tools: { default: 'allow' }, sandbox: false });
  const tick = async () => [(await agent.tick()).promptVersion, box.model.requests.at(-1).prompt];
  expect(await tick()).toEqual([1, 'First\nprompt']);

  box.write('TICK.md', 'Second');
  expect(await tick()).toEqual([2, 'Second']);
  box.write('TICK.md', ' \n');
  expect(await tick()).toEqual([2, 'Second']);
  rmSync(file);
  expect(await tick()).toEqual([2, 'Second']);

  await app.call('prompt.set', { agentId: agent.id, prompt: 'Third' });
  expect(readFileSync(file, 'utf8')).toBe('Third\n');
  box.model.script = calling([bash('echo Mine > next && mv next TICK.md')]);
  expect(await tick()).toEqual([3, 'Third']);
  box.model.script = () => 'Done.';
  expect(await tick()).toEqual([4, 'Mine']);

  expect((await agent.notes()).filter((note) => note.includes('TICK.md'))).toEqual([
    'Read prompt v2 from TICK.md',
    expect.stringMatching(/^Keeping prompt v2\. .* is empty/),
    expect.stringMatching(/^Keeping prompt v2\. .* is missing/),
    expect.stringMatching(/perhaps by the agent itself.* v4$/),
  ]);
});

test('an agent file needs a prompt or a readable prompt file in its folder', async () => {
  const box = await sandbox();
  box.write('../elsewhere.md', 'Text');
  const read = (fields) => readAgentFile(box.write('agent.json', fields));
  expect(read({}).problem.cause).toContain('or name a file in "promptFile"');
  expect(read({ promptFile: 'gone.md' }).problem.cause).toContain('gone.md is missing');
  expect(read({ promptFile: '../elsewhere.md' }).problem.cause).toContain('outside');
  expect(read({ promptFile: 'gone.md', prompt: 'Kept.' }).value.prompt).toBe('Kept.');
});
