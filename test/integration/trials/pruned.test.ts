import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { DATABASE_FILE } from '../../../electron/core/app/create-core.ts';
import { GitStore } from '../../../electron/core/changes/snapshots/git-store.ts';
import { tidy } from '../../../electron/core/changes/snapshots/tidy.ts';
import { openDatabase } from '../../../electron/core/store/database.ts';
import { pruneStep } from '../../../electron/core/store/retention.ts';
import { WriteQueue } from '../../../electron/core/store/write-queue.ts';
import { confined, linuxTest as test } from '../../support/confined.ts';
import { standby } from '../../support/snapshots.ts';
import { supervisor } from '../../support/supervisor.ts';
import { DRAFT, trialsOf, write } from '../../support/trials.ts';
import { until } from '../../support/until.ts';

test('where the snapshot and the transcript are gone, the plan says so, and the run has the folder and notes of now', async () => {
  const { box, app, start } = await confined();
  const agent = await start({ clear: 'never', openingPrompt: 'Welcome.' });
  await agent.run();
  await agent.run({ name: 'mcp__tickwork__save_notes', input: { notes: 'Ticket 7' } }, write('a.txt', 'now'));
  await agent.act('stop');
  await agent.reaches('stopped');
  for (const gone of [join(box.dataFolder, 'snapshots'), join(box.home, '.claude/projects')])
    rmSync(gone, { recursive: true });

  const plan = await app.call('trials.plan', { agentId: agent.id });
  const { row, texts } = await trialsOf({ box, app }, agent.id).run(['cat a.txt']);

  expect(plan.ticks.map(({ gaps }) => gaps)).toEqual([['files'], ['files', 'conversation']]);
  expect(row.gaps).toEqual(['files', 'conversation']);
  expect(texts).toEqual(['now']);
  expect(box.model.requests.at(-1).prompts).toEqual([expect.stringMatching(/^Welcome\.[^]*Ticket 7/), DRAFT]);
});

test('a pinned tick outlives the pruning of history, snapshots and transcripts, and is tried first', async () => {
  const { box, app, start } = await confined();
  const agent = await start({ clear: 'never' });
  const agentId = agent.id;
  await agent.run('echo one > a.txt');
  const { tick } = await agent.run('echo two > a.txt');
  await agent.run('echo three > a.txt');
  const last = (await agent.run('echo four > a.txt')).tick;
  await app.call('pins.set', { agentId, tickId: tick.id, isPinned: true });
  await until(() => app.pushes.some(({ type }) => type === 'pins'));
  await app.core.close();

  const database = openDatabase(join(box.dataFolder, DATABASE_FILE)).value;
  const store = { database, agentId, writes: new WriteQueue(database, expect.unreachable, expect.unreachable) };
  const path = join(box.dataFolder, 'snapshots', String(agentId));
  const git = new GitStore({ path, standby, environment: async () => box.env });
  await tidy({ git, store, inUse: [], maxBytes: 0 });
  while (pruneStep(database, { oldestAt: Date.now(), maxBytes: 0 }));
  database.close();
  rmSync(join(box.home, '.claude/projects'), { recursive: true });
  const again = await supervisor(box);

  const { trial, row, texts, address } = await trialsOf({ box, app: again }, agentId).run(['cat a.txt']);

  expect((await again.agent(agentId).ticks()).map(({ id }) => id)).toEqual([tick.id, last.id]);
  expect(trial.rows.map(({ tick }) => tick.id)).toEqual([tick.id, last.id]);
  expect(row.gaps).toEqual([]);
  expect(texts).toEqual(['one']);
  expect(box.model.requests.map(({ prompts }) => prompts)).toContainEqual(['Tick.', DRAFT]);
  expect((await again.call('trials.changes', { ...address, column: 'record' })).files).toHaveLength(1);

  await again.call('agents.remove', { agentId });
  expect(() => rmSync(join(box.dataFolder, 'pinned', String(agentId)), { recursive: true })).toThrow('ENOENT');
});
