import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { readAgentFile } from '../../../electron/core/app/read-agent-file.ts';
import { inRoot } from '../../../scripts/lib/paths.js';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

const DONE = ['mcp__tickwork__task_done', { summary: 'Done' }];

/** `plan` turns the data that woke a tick into its calls, so the model can do nothing that it was not told of. */
async function recipe(name, prepare, plan) {
  const box = await sandbox(({ prompts, toolResults }) => {
    const data = /<tickwork-data.*\n([^]*?)\n<\/tickwork-data>/.exec(prompts.at(-2))[1];
    const [tool, input] = [...plan(data, box.folder), DONE][toolResults.length] ?? [];
    return tool ? { toolCalls: [{ name: tool, input }] } : 'Finished.';
  });
  const prepared = prepare(box);
  const file = box.write('agent.json', readFileSync(inRoot(`docs/recipes/${name}.json`), 'utf8'));
  const app = await supervisor(box);
  const agent = app.agent((await app.call('agents.put', (await readAgentFile(file)).value)).agent.id);
  await agent.act('resume');
  const works = async (number) => {
    expect((await agent.tickNumber(number)).outcome).toBe('worked');
    expect(box.model.requests.at(-1).toolResults.filter(({ isError }) => isError)).toEqual([]);
  };
  return { box, app, agent, prepared, works };
}

test('the inbox recipe answers a message', async () => {
  const { prepared: inbox, works } = await recipe(
    'inbox',
    (box) => {
      const made = box.addInbox();
      made.receive('ada', 'Hello?');
      return made;
    },
    (data) =>
      JSON.parse(data).flatMap(({ id, from }) => [
        ['mcp__inbox__read_dm', { id }],
        ['mcp__inbox__send_dm', { id, text: `Hello ${from}` }],
      ]),
  );
  await works(1);
  expect(inbox.sent()).toMatchObject([{ text: 'Hello ada' }]);
});

// Its gate is `grep`, which Windows lacks.
posixTest('the queue recipe takes one job a tick until there is none', async () => {
  const {
    agent,
    prepared: file,
    works,
  } = await recipe(
    'queue',
    (box) => box.write('queue.txt', 'water the plants\nfeed the cat\n'),
    (job, folder) => [
      ['Read', { file_path: join(folder, 'queue.txt') }],
      ['Edit', { file_path: join(folder, 'queue.txt'), old_string: `${job}\n`, new_string: '' }],
    ],
  );
  await works(1);
  await works(2);
  expect((await agent.tickNumber(3)).outcome).toBe('skipped');
  expect(readFileSync(file, 'utf8')).toBe('');
});

test('the folder recipe summarises a new file, and has no process before or after', async () => {
  const { box, agent, works } = await recipe(
    'folder',
    () => null,
    (path, folder) => [
      ['Read', { file_path: join(folder, path) }],
      ['Write', { file_path: join(folder, path.replace('incoming', 'summaries')), content: 'Short.' }],
    ],
  );
  await agent.reaches('parked');
  box.write('incoming/report.md', 'Long.');
  await works(1);
  expect(existsSync(join(box.folder, 'summaries/report.md'))).toBe(true);
  await until(async () => (await agent.status()).pid === null);
});

test('the webhook recipe passes on what its ready curl line sends', async () => {
  const { box, app, agent, works } = await recipe(
    'webhook',
    () => null,
    (message) => [['mcp__tickwork__notify', { message }]],
  );
  const { curl } = await app.call('webhook.get', { agentId: agent.id });
  await execa(curl, { shell: true, env: box.env, extendEnv: false });
  await works(1);
  expect(app.pushes).toContainEqual({ type: 'notify', agentId: agent.id, message: 'Hello' });
});
