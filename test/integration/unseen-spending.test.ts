import { appendFileSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { skipOnboarding } from '../../electron/core/drivers/claude/isolated-environment.ts';
import { totalTokens } from '../../shared/ledger.ts';
import { commandLine } from '../support/command-line.ts';
import { posixTest } from '../support/posix-test.ts';
import { alive } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { stalling } from '../support/scripts.ts';
import { supervisor } from '../support/supervisor.ts';
import { terminalOf } from '../support/terminal.ts';
import { converse } from '../support/transcripts.ts';
import { until } from '../support/until.ts';

const usage = { inputTokens: 10_000, outputTokens: 100 };
const REPLY_TOKENS = 10_100;
const SUBAGENTS = 3;

async function spentBy(agent) {
  const entries = (await agent.entries()).map(({ entry }) => entry);
  return {
    replies: entries.reduce((sum, { tokens }) => sum + totalTokens(tokens), 0) / REPLY_TOKENS,
    usd: (await agent.status()).spentTodayUsd,
  };
}

const transcripts = (box, pattern) => globSync(join(box.home, '.claude/projects/*', pattern));

test('what is spent in a take-over is in the ledger once, across a /clear, and counts toward the day', async () => {
  const box = await sandbox(() => ({ text: `Reply ${box.model.requests.length}.`, usage }));
  skipOnboarding(box.home, [box.folder]);
  const app = await supervisor(box);
  const agent = await app.start();
  const terminal = terminalOf(app, agent.id);
  const { costUsd, sessionId } = await agent.tick();
  await agent.update({ limits: { usdPerDay: costUsd * 2.5 } });

  await terminal.open();
  await terminal.send('First');
  await terminal.shows(/Reply [2-9]/);
  await terminal.send('/clear');
  await until(async () => (await agent.status()).sessionId !== sessionId);
  await terminal.send('Second');
  await terminal.shows(/Reply [3-9]/);
  await terminal.send('/exit');
  await terminal.reaches('none');

  const { replies } = box.model.usage;
  expect(await spentBy(agent)).toEqual({ replies, usd: expect.closeTo(replies * costUsd, 6) });
  await agent.hold('usd-per-day');
  await terminal.open();
  await app.call('terminal.close', { agentId: agent.id });
  await terminal.reaches('none');
  expect((await spentBy(agent)).replies).toBe(replies);
});

test('a copy of a conversation is not charged for its original', async () => {
  const box = await sandbox(() => ({ text: `Reply ${box.model.requests.length}.`, usage }));
  skipOnboarding(box.home, [box.folder]);
  const { sessionId } = await converse(box, 'My own.');
  const app = await supervisor(box);
  const definition = { name: 'copy', folder: box.folder, prompt: 'Tick.', triggers: [] };
  const agent = app.agent((await app.call('agents.fork', { definition, sessionId })).id);
  const terminal = terminalOf(app, agent.id);

  await terminal.open();
  await terminal.send('Go on');
  await terminal.shows(/Reply [2-9]/);
  await terminal.send('/exit');
  await terminal.reaches('none');
  expect((await spentBy(agent)).replies).toBe(box.model.usage.replies - 1);
});

posixTest('a reply that a killed child never reported is charged to its tick', async () => {
  const box = await sandbox(() => ({ text: 'First.', usage }));
  const agent = await (await supervisor(box)).start();
  const { costUsd } = await agent.tick();
  box.model.script = stalling;
  await agent.act('wake');
  await until(() => box.model.requests.length === 2);
  // The real child reports within milliseconds, too soon to be killed in between: a reply of its own is copied.
  const [path] = transcripts(box, '*.jsonl');
  const lines = await until(() => /^.*"text":"First\.".*"type":"assistant".*$/m.exec(readFileSync(path, 'utf8')));
  appendFileSync(path, `${lines[0].replace('"id":"msg_', '"id":"msg_late')}\n`.repeat(2));
  process.kill((await agent.status()).pid, 'SIGKILL');
  expect(await agent.tickNumber(2)).toMatchObject({ outcome: 'interrupted', costUsd: expect.closeTo(costUsd, 6) });
});

posixTest.each([
  ['from the total that claude saved', false],
  ['from the replies, where claude saved no total', true],
])('replies that a killed supervisor never saw are charged once, %s', async (_how, losesTotal) => {
  const unseen = Promise.withResolvers();
  const task = { name: 'Agent', input: { description: 'Look', prompt: 'Look.', run_in_background: false } };
  const box = await sandbox(async ({ isSubagent, toolResults }) => {
    if (isSubagent) return unseen.promise.then(() => ({ text: 'Seen.', usage }));
    return toolResults.length === 0 ? { toolCalls: Array(SUBAGENTS).fill(task), usage } : { text: 'Done.', usage };
  });
  const tickwork = commandLine(box);
  tickwork.start('run', '.', '--prompt', 'Work.', '--every', '1h', '--allow-all');
  await until(() => box.model.requests.length === 1 + SUBAGENTS);
  const [{ pid, spentTodayUsd: replyUsd }] = await until(async () => {
    const agents = await tickwork.ls();
    return agents[0].spentTodayUsd > 0 && agents;
  });
  const owner = JSON.parse(readFileSync(join(box.dataFolder, 'owner.json'), 'utf8')).pid;

  // Frozen first, so that the replies come before the reaper ends the child.
  process.kill(owner, 'SIGSTOP');
  try {
    unseen.resolve(null);
    await until(() =>
      transcripts(box, '*.jsonl').some((path) => readFileSync(path, 'utf8').includes('"text":"Done."')),
    );
  } finally {
    process.kill(owner, 'SIGKILL');
  }
  await until(async () => (await alive([pid, owner])).length === 0);
  if (losesTotal) {
    const [path] = transcripts(box, '*.jsonl');
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(/^\{"type":"cost-state".*\n/gm, ''));
  }

  for (let launch = 0; launch < 2; launch++) {
    const app = await supervisor(box);
    const [{ id }] = await app.call('agents.list', {});
    const replies = SUBAGENTS + 2;
    expect(await spentBy(app.agent(id))).toEqual({ replies, usd: expect.closeTo(replies * replyUsd, 6) });
    await app.core.close();
  }
});
